package fit

import (
	"context"
	"math"
	"slices"

	"basislab/models"
	"basislab/models/dense"
)

// Yardstick is the recipe `linear`, beside which every fit is scored.
var Yardstick = &Recipe{
	Name:    "linear",
	Summary: "Least squares, or logistic regression for classes: the yardstick.",
	fit:     fitLinear,
}

func fitLinear(j *job) (*outcome, error) {
	d := j.data
	j.progress.advance("Fitting the weights", 0)
	// Plain least squares, unless rows are so few that it would make a flattering yardstick.
	l, misses, err := fitOutputs(j.ctx, d, d.classifies() || d.rows() < 3*d.x.Rows)
	if err != nil {
		return nil, err
	}
	outputs := d.outputs()
	units := models.NewBlock(models.Linear, outputs, d.x.Rows, l.network.Weights, dense.From(outputs, 1, l.network.Bias))
	return &outcome{network: models.Network{Inputs: d.x.Rows, Blocks: []models.Block{units}, Weights: dense.Identity(outputs)}, misses: misses}, nil
}

// fitOutputs fits a weight to each feature, and a bias. With shrink, the
// evidence chooses a ridge. For a regression it also returns leave-one-out errors.
func fitOutputs(ctx context.Context, d data, shrink bool) (*learner, []miss, error) {
	l := &learner{data: d, prior: newPrior(0), damping: 1e-9}
	l.network = givenNetwork(d.x.Rows, dense.New(d.outputs(), d.x.Rows), constantNetwork(d).Bias)
	l.prior.role[models.OutputWeight] = 1
	if d.classifies() && (l.network.Size() > maxNewtonSize || stepWork(l.network, d) > 1e9) {
		return l, nil, refineByDescent(ctx, l.network, d, l.prior, 60)
	}
	rounds := 5
	if !shrink {
		rounds, l.prior.noise = 1, 1e9/math.Sqrt(float64(d.rows()))
	}
	solver, err := l.train(ctx, rounds, 4, shrink)
	if err != nil || d.classifies() {
		return l, nil, err
	}
	answers, err := l.leaveOneOut(ctx, solver)
	return l, missesOf(answers, d.y.Row(0)), err
}

// given makes units of the last features, so that the usual trainer can fit
// output weights to values that are already known. It is never part of a
// finished model, and has nothing to differentiate.
type given struct{ models.Kind }

func (given) Fields() []models.Field { return nil }

func (given) Values(dst dense.Matrix, b models.Block, x dense.Matrix) {
	dst.Copy(x.RowRange(x.Rows-b.Units, x.Rows))
}

// givenNetwork weighs the last features of so many, starting from the given weights and bias.
func givenNetwork(features int, weights dense.Matrix, bias []float64) models.Network {
	units := models.Block{Kind: given{}, Units: weights.Cols, Inputs: features}
	return models.Network{Inputs: features, Blocks: []models.Block{units}, Weights: weights, Bias: slices.Clone(bias)}
}
