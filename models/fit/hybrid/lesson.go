package hybrid

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/stack"
	"basislab/models/fit/train"
)

// lesson is rows that the teacher has labelled. The labels have no noise, so a network can follow them without overfitting.
type lesson struct {
	style
	ctx context.Context
	rng *rand.Rand
	// features lists those of the job's that the student sees, and metric is each one's typical weight.
	features []int
	metric   []float64
	// teachersUnits is the sum of the teacher's networks, and grown lists the small ones among them.
	teachersUnits models.Network
	grown         []models.Network

	// rows are real and synthetic, in a random order. sample is the first of them, for the methods that cost more.
	rows, sample train.Problem
	// sampleScores are the teacher's there. rootWeights make least squares on those a quadratic model of the loss.
	sampleScores dense.Matrix
	rootWeights  []float64

	// exam has other synthetic rows, and teacherError is the teacher's own there: 0, or the entropy of its probabilities.
	exam         train.Problem
	teacherError float64
	// expectedError is the teacher's on new rows with real targets.
	expectedError float64
}

// style is all that differs between the lesson of a number and that of classes.
type style struct {
	page page
	// temperature divides the scores on which the student trains. Soft probabilities say more than nearly certain ones.
	temperature float64
	// teacherNoise is the share of the teacher's error that is taken to be its own wiggles.
	teacherNoise float64
}

func newLesson(job *fit.Job, teacher *stack.Stack) *lesson {
	l := &lesson{style: numberStyle, ctx: job.Context, rng: job.Stream(fit.PruneStream)}
	if job.Problem.Classes() > 0 {
		l.style = classStyle
	}
	l.expectedError = teacher.Error + leastExpectedError
	relevance := teacher.Relevance()
	metric := stack.MetricOf(relevance, teacher.Rows.X)
	l.features = dense.Largest(relevance, mostFeatures)
	l.metric = dense.Pick(metric, l.features)
	l.borrowUnits(teacher)

	wanted := examRows + min(leastSyntheticRows+syntheticPerRow*teacher.Rows.Rows(), mostSyntheticRows)
	synthetic := syntheticRows(teacher.Rows, metric, wanted, l.rng)
	examined := synthetic.Cols * examRows / wanted
	l.setExam(teacher, synthetic.ColRange(0, examined))
	l.setRows(teacher, synthetic.ColRange(examined, synthetic.Cols))
	return l
}

func (l *lesson) borrowUnits(teacher *stack.Stack) {
	networks, weights := teacher.Networks()
	for i, n := range networks {
		networks[i] = n.Remap(l.features)
	}
	l.teachersUnits = models.Blend(networks, weights)
	for _, n := range teacher.Grown {
		l.grown = append(l.grown, tidied(n.Remap(l.features)))
	}
}

func (l *lesson) setExam(teacher *stack.Stack, x dense.Matrix) {
	scores := teacher.Evaluate(x)
	l.exam = train.Problem{X: x.PickRows(l.features), Y: teacher.Rows.Predictions(scores), Likelihood: teacher.Rows.Likelihood}
	l.teacherError = l.exam.MeanError(scores)
}

// setRows mixes the real rows with the synthetic ones. Few real rows are repeated, so that they keep their share.
func (l *lesson) setRows(teacher *stack.Stack, synthetic dense.Matrix) {
	x := synthetic.Beside(teacher.Rows.X)
	order := dense.Indices(x.Cols)
	realRows := order[synthetic.Cols:]
	for range int(realShare*float64(synthetic.Cols))/len(realRows) - 1 {
		order = append(order, realRows...)
	}
	order = dense.Pick(order, l.rng.Perm(len(order)))

	scores := teacher.Evaluate(x).PickCols(order)
	softened := dense.From(scores.Rows, scores.Cols, dense.Scaled(1/l.temperature, scores.Data))
	x = x.PickRows(l.features).PickCols(order)
	l.rows = train.Problem{X: x, Y: teacher.Rows.Predictions(softened), Likelihood: teacher.Rows.Likelihood}

	l.sample = l.rows.WithRows(dense.Indices(min(len(order)/rowsPerSampled, mostSampledRows)))
	l.sampleScores = scores.ColRange(0, l.sample.Rows()).Clone()
	l.rootWeights = flooredRoots(l.sample.Curvatures(l.sample.Y))
}

func flooredRoots(curvatures []float64) []float64 {
	floor := curvatureFloor * stat.Mean(curvatures, nil)
	roots := make([]float64, len(curvatures))
	for r, curvature := range curvatures {
		roots[r] = math.Sqrt(curvature + floor)
	}
	return roots
}

// byAdam returns a copy of n that has been trained on all the rows.
func (l *lesson) byAdam(n models.Network, c course, keepsZeros bool) models.Network {
	s := sparseTraining{ctx: l.ctx, price: l.price(n), keepsZeros: keepsZeros}
	n = tempered(n, 1/l.temperature)
	used := n.UsedInputs()
	if keepsZeros && len(used) > 0 && len(used) < n.Inputs { // the other features would only cost time
		n = s.byAdam(n.Remap(used), l.rows.WithFeatures(used), c).Embed(used, n.Inputs)
	} else {
		n = s.byAdam(n, l.rows, c)
	}
	return tempered(n, l.temperature)
}

// byNewton returns a copy of n after so many steps on the sample.
func (l *lesson) byNewton(n models.Network, steps int) models.Network {
	s := sparseTraining{ctx: l.ctx, price: l.price(n), needsFloat64: l.expectedError < leastFloat32Error}
	return tempered(s.byNewton(tempered(n, 1/l.temperature), l.sample, steps), l.temperature)
}

func (l *lesson) isPrecise() bool { return l.rows.IsNumber() && l.expectedError < preciseError }

// polished returns a copy of n that has been trained with some effort, and has the same zeros or more.
// Newton's steps are worth their cost only where there is so little noise that Adam's own would show.
func (l *lesson) polished(n models.Network, effort float64) models.Network {
	if l.isPrecise() && newtonWork(n, l.sample) < mostNewtonWork {
		return l.byNewton(n, int(math.Ceil(effort*newtonSteps)))
	}
	return l.byAdam(n, polishing.times(effort), true)
}

// tempered returns a copy of n whose scores are multiplied by a factor.
func tempered(n models.Network, factor float64) models.Network {
	return models.Blend([]models.Network{n}, []float64{factor})
}
