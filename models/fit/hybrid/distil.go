package hybrid

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
)

// distiller fits small networks to the teacher's own predictions. Those have no
// noise, so a small network can follow them without overfitting.
type distiller struct {
	ctx context.Context
	// training and validation hold real and synthetic rows, which the teacher has labelled.
	training, validation train.Problem
	prior                train.Prior

	// teacherError is the teacher's own on the validation rows: 0, or the entropy of its probabilities.
	teacherError float64
	// rootWeights make least squares on the scores a quadratic model of the loss on the
	// training rows. weightedScores is the teacher's scores there, times those.
	rootWeights    []float64
	weightedScores dense.Matrix
}

func newDistiller(job *fit.Job, t *teacher, p train.Problem) *distiller {
	rng := job.Stream(fit.PruneStream)
	metric := t.prior.Metric()
	label := func(realRows, synthetic int) (train.Problem, dense.Matrix) {
		x := p.Sample(rng, realRows).X
		x = x.Beside(syntheticRows(p, metric, synthetic, rng))
		scores := t.network.Evaluate(x)
		return train.Problem{X: x, Y: p.Predictions(scores), Likelihood: p.Likelihood}, scores
	}
	units := t.network.Units()
	realCount := max(leastRealRows, realRowsPerUnit*units)
	syntheticCount := max(leastSyntheticRows, syntheticRowsPerUnit*units)
	training, trainingScores := label(realCount, syntheticCount)
	validation, validationScores := label(validationRows, validationRows)

	d := &distiller{
		ctx:            job.Context,
		training:       training,
		validation:     validation,
		prior:          t.prior,
		teacherError:   validation.MeanError(validationScores),
		rootWeights:    flooredRoots(training.Curvatures(training.Y)),
		weightedScores: trainingScores.Clone(),
	}
	d.prior.NoisePrecision /= teacherNoiseShare
	for _, scores := range d.weightedScores.RowSlices() {
		floats.Mul(scores, d.rootWeights)
	}
	return d
}

func flooredRoots(curvatures []float64) []float64 {
	floor := curvatureFloor * stat.Mean(curvatures, nil)
	roots := make([]float64, len(curvatures))
	for r, curvature := range curvatures {
		roots[r] = math.Sqrt(curvature + floor)
	}
	return roots
}

// distance is n's mean squared difference, or Kullback-Leibler divergence, from the teacher.
func (d *distiller) distance(n models.Network) float64 {
	return d.validation.ErrorOf(n) - d.teacherError
}

// refine trains all of n's weights, in place, towards the teacher.
func (d *distiller) refine(n models.Network, steps int) error {
	return train.Refine(d.ctx, n, d.training, d.prior, steps)
}

// surgery is a network that is losing units to Optimal Brain Surgeon.
type surgery struct {
	network models.Network
	surgeon *train.Surgeon // of its output weights, with the bias last
}

// startSurgery regresses the teacher's scores on the values of n's units.
func (d *distiller) startSurgery(n models.Network) *surgery {
	basis := train.BasisWithConstant(n.Values(d.training.X), d.rootWeights)
	equations := train.NewLargeNormalEquations(d.ctx, basis, d.weightedScores)
	totalCurvature := equations.SquaredLengths()[n.Units()] // the squared length of the constant
	ridge := d.prior.OutputRidge() + surgeonJitter*totalCurvature
	for !equations.SetRidge(ridge) && ridge < maxSurgeonRidge {
		ridge *= surgeonRidgeGrowth
	}
	return &surgery{network: n, surgeon: train.NewSurgeon(equations, n.Units())}
}

// shrinkTo removes units until so many remain, and returns those with their best output weights.
func (s *surgery) shrinkTo(units int) models.Network {
	for len(s.surgeon.Kept) > units {
		s.surgeon.RemoveLeastSalient()
	}
	small := s.network.Select(s.surgeon.Kept)
	small.Weights = s.surgeon.Weights.PickCols(s.surgeon.Kept)
	small.Bias = s.surgeon.Weights.Col(s.network.Units())
	return small
}
