// Package baseline is the linear model, beside which every fit is scored.
package baseline

import (
	"context"
	"math"
	"math/rand/v2"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// Linear is least squares, or logistic regression for classes.
var Linear = &fit.Recipe{
	Name:    "linear",
	Summary: "Least squares, or logistic regression for classes: the yardstick.",
	Train:   fitLinear,
}

const (
	// maxDirectSize bounds the side of the square matrix that a regression solves: its
	// features or, in the dual form, its rows. Past it, descent is quicker and needs no such matrix.
	maxDirectSize = 2048
	// With fewer than leastRowsPerFeature, plain least squares overfits, and would flatter any model beside it.
	leastRowsPerFeature = 3
	// plainNoisePrecision, over √rows, leaves a ridge that only keeps collinear features solvable.
	plainNoisePrecision = 1e9
)

// plainSchedule allows for the damping of the first steps.
var plainSchedule = train.Schedule{Rounds: 1, Steps: 4, FixedPrior: true}

// linearFit is a weight for each output and feature, and a bias.
type linearFit struct {
	weights   dense.Matrix
	bias      []float64
	residuals []train.Residual
}

func fitLinear(job *fit.Job) (*fit.Outcome, error) {
	job.Progress.Advance("Fitting the weights", 0)
	p := job.Problem
	if p.Likelihood.IsLeastSquares() && p.Features() <= maxDirectSize && p.Rows() >= leastRowsPerFeature*p.Features() {
		return outcomeOf(fitPlain(job.Context, p))
	}
	return Ridge(job.Context, p, maxDirectSize, job.Stream(fit.FoldStream))
}

// Ridge fits a line under a ridge that the rows choose. It solves no system with a side longer than mostDirect.
func Ridge(ctx context.Context, p train.Problem, mostDirect int, rng *rand.Rand) (*fit.Outcome, error) {
	switch {
	case !p.Likelihood.IsLeastSquares():
		return outcomeOf(fitByEvidence(ctx, p))
	case min(p.Rows(), p.Features()) > mostDirect:
		return outcomeOf(fitByDescent(ctx, p, rng))
	}
	return outcomeOf(fitWide(ctx, p))
}

// outcomeOf makes each output one linear unit, so that the pages can show it.
func outcomeOf(line linearFit, err error) (*fit.Outcome, error) {
	if err != nil {
		return nil, err
	}
	outputs, features := line.weights.Rows, line.weights.Cols
	units := unit.NewBlock(unit.Linear, outputs, features, line.weights, dense.From(outputs, 1, line.bias))
	network := models.Network{Inputs: features, Blocks: []unit.Block{units}, Weights: dense.Identity(outputs)}
	return &fit.Outcome{Network: network, Residuals: line.residuals}, nil
}

// fitPlain is ordinary least squares.
func fitPlain(ctx context.Context, p train.Problem) (linearFit, error) {
	t := train.NewOutputTrainer(p)
	t.Prior.NoisePrecision = plainNoisePrecision / math.Sqrt(p.TotalWeight())
	if err := t.Train(ctx, plainSchedule); err != nil {
		return linearFit{}, err
	}
	return resultOf(ctx, t)
}

// fitByEvidence has a ridge, which the evidence chooses.
func fitByEvidence(ctx context.Context, p train.Problem) (linearFit, error) {
	t, err := train.FitOutputs(ctx, p)
	if err != nil {
		return linearFit{}, err
	}
	return resultOf(ctx, t)
}

// fitWide is [fitByEvidence], in the dual form if there are more features than rows.
func fitWide(ctx context.Context, p train.Problem) (linearFit, error) {
	space := train.NewRowSpace(p.X)
	if space == nil {
		return fitByEvidence(ctx, p)
	}
	line, err := fitByEvidence(ctx, p.WithX(space.Coordinates))
	if err != nil {
		return linearFit{}, err
	}
	line.weights = space.FeatureWeights(line.weights)
	return line, nil
}

func resultOf(ctx context.Context, t *train.Trainer) (linearFit, error) {
	residuals, err := t.LeaveOneOut(ctx)
	return linearFit{weights: t.Network.Weights, bias: t.Network.Bias, residuals: residuals}, err
}

// descentSteps is for each ridge, which starts from the fit under the last.
const descentSteps = 40

// descentRidges are shares of the features' total variance. A share of 1 suits a target that is half noise.
var descentRidges = []float64{100, 10, 1, 0.1, 0.01, 1e-4}

// fitByDescent is ridge regression by L-BFGS. It weakens the ridge for as long
// as held-out rows gain, and then trains on all the rows.
func fitByDescent(ctx context.Context, p train.Problem, rng *rand.Rand) (linearFit, error) {
	descend := func(n models.Network, rows train.Problem, ridge float64) error {
		prior := train.NewPrior(0)
		prior.Role[unit.OutputWeight] = ridge
		return train.Descent{Steps: descentSteps, Penalties: prior.Penalties(n)}.Run(ctx, n, rows)
	}

	fold := p.HoldOutFifth(rng)
	n := train.OutputLayer(dense.New(p.Outputs(), p.Features()), p.ConstantScores())
	best := n.Clone()
	bestRidge := 0.0
	leastError := math.Inf(1)
	for _, ridge := range dense.Scaled(train.TotalVariance(p.X), descentRidges) {
		if err := descend(n, fold.Train, ridge); err != nil {
			return linearFit{}, err
		}
		heldError := fold.Held.ErrorOf(n)
		if heldError >= leastError {
			break
		}
		best = n.Clone()
		bestRidge, leastError = ridge, heldError
	}

	residuals := fold.Held.Residuals(best.Evaluate(fold.Held.X).Data)
	err := descend(best, p, bestRidge)
	return linearFit{weights: best.Weights, bias: best.Bias, residuals: residuals}, err
}
