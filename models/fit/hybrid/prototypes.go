package hybrid

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// fitPrototypes puts Gaussians on each class's clusters, fits the output weights
// by least squares, then trains everything until the held rows stop improving.
func fitPrototypes(job *fit.Job, index int, fold train.Fold, design prototypeDesign) (member, error) {
	rng := job.MemberStream(index)
	p := fold.Train.Sample(rng, prototypeRows)
	gaussians := gaussiansAt(classCentres(p, design.metric, design.units, rng), design.metric)
	n := models.NewNetwork(p.Features(), p.Outputs(), gaussians)

	start := p.Sample(rng, prototypeStartRows)
	n.Weights, n.Bias = solveIndicators(indicatorEquations(n.Values(start.X), start), design.ridge)
	floats.Scale(design.gain, n.Weights.Data)
	floats.Scale(design.gain, n.Bias)

	// The prior holds the Gaussians near their start, and the output weights near 0.
	prior := prototypePrior(design.metric)
	anchor := n.Params()
	clear(anchor[len(gaussians.Params):])

	shown := start.Sample(rng, prototypeShownRows)
	stopping := earlyStopping{network: n, held: fold.Held, leastError: math.Inf(1)}
	descent := train.Descent{Steps: prototypeSteps, Penalties: prior.Penalties(n), Anchor: anchor}
	descent.Continue = func(step int) bool {
		if step%checkPeriod != 0 && step != earlyCheck {
			return true
		}
		job.Progress.Step(index, n, shown.ErrorOf(n), float64(step)/prototypeSteps)
		return stopping.shouldContinue(step)
	}
	if err := descent.Run(job.Context, n, p); err != nil {
		return member{}, err
	}
	stopping.restoreBest()
	job.Progress.Step(index, n, shown.ErrorOf(n), 1)
	return member{network: n, prior: prior, leftOut: n.Evaluate(fold.Held.X)}, nil
}

// prototypePrior lets each metric entry vary in proportion to its starting size.
func prototypePrior(metric []float64) train.Prior {
	prior := train.NewPrior(len(metric))
	typical := floats.Norm(metric, 2) / math.Sqrt(float64(len(metric)))
	for j, entry := range metric {
		prior.Input[j] = metricPrecision / (entry*entry + typical*typical*typicalSquareShare)
	}
	prior.Role[unit.Position] = centrePrecision
	prior.Role[unit.OutputWeight] = prototypeOutputPrecision
	return prior
}

// earlyStopping remembers the weights with which a network did best on held rows.
type earlyStopping struct {
	network    models.Network
	held       train.Problem
	leastError float64
	bestParams []float64
	bestStep   int
}

func (s *earlyStopping) shouldContinue(step int) bool {
	heldError := s.held.ErrorOf(s.network)
	if s.held.Rows() == 0 || heldError < s.leastError*prototypeGain {
		s.leastError, s.bestStep = heldError, step
		s.bestParams = s.network.Params()
	}
	return step < s.bestStep+prototypePatience
}

func (s *earlyStopping) restoreBest() {
	if s.bestParams != nil {
		s.network.SetParams(s.bestParams)
	}
}

// classCentres clusters each class. About so many centres in all are shared out by
// the root of each class's size, so that a small class is not left without.
func classCentres(p train.Problem, metric []float64, total int, rng *rand.Rand) [][]float64 {
	classes := slices.DeleteFunc(p.RowsByClass(), func(rows []int) bool { return len(rows) == 0 })
	totalRoot := 0.0
	for _, rows := range classes {
		totalRoot += math.Sqrt(float64(len(rows)))
	}
	var centres [][]float64
	for _, rows := range classes {
		share := float64(total) * math.Sqrt(float64(len(rows))) / totalRoot
		k := min(int(math.Ceil(share)), (len(rows)+1)/2)
		x := p.X.PickCols(dense.Pick(rows, dense.Sample(rng, len(rows), rowsPerCentre*k)))
		centres = append(centres, cluster.PrivateMeans(x, metric, cluster.KMeans(x, metric, k, rng))...)
	}
	return centres
}

// gaussiansAt returns Gaussians that start with the same metric.
func gaussiansAt(centres [][]float64, metric []float64) unit.Block {
	metrics := dense.From(len(centres), len(metric), slices.Repeat(metric, len(centres)))
	return unit.NewBlock(unit.Gaussian, len(centres), len(metric), metrics, dense.FromRows(centres...))
}

// indicatorEquations are those of least squares from some units' values, and a
// constant, to the class indicators less ½, whose sign then says which class it is.
func indicatorEquations(values dense.Matrix, p train.Problem) *train.NormalEquations {
	indicators := p.Labels().Clone()
	floats.AddConst(-0.5, indicators.Data)
	return p.NormalEquations(values, indicators)
}

// solveIndicators solves them under a ridge for each row.
func solveIndicators(equations *train.NormalEquations, ridge float64) (weights dense.Matrix, bias []float64) {
	lengths := equations.SquaredLengths()
	units := len(lengths) - 1
	rows := lengths[units] // the squared length of the constant
	ridges := append(slices.Repeat([]float64{ridge * rows}, units), biasRidge)
	equations.SetRidges(ridges) // positive ridges always make them solvable
	solved := equations.Solve()
	return solved.ColRange(0, units).Clone(), solved.Col(units)
}
