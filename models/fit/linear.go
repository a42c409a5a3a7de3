package fit

import (
	"context"
	"math"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// Yardstick is the recipe `linear`, beside which every fit is scored.
var Yardstick = &Recipe{
	Name:    "linear",
	Summary: "Least squares, or logistic regression for classes: the yardstick.",
	fit:     fitLinear,
}

// maxDirectSize bounds the side of the square matrix that a linear regression
// solves: its features or, in the dual form, its rows. Past it, descent is quicker and needs no such matrix.
const maxDirectSize = 2048

func fitLinear(j *job) (*outcome, error) {
	d := j.data
	j.progress.advance("Fitting the weights", 0)
	n, misses, err := fitWeights(j)
	if err != nil {
		return nil, err
	}
	outputs := d.outputs()
	units := unit.NewBlock(unit.Linear, outputs, d.x.Rows, n.Weights, dense.From(outputs, 1, n.Bias))
	network := models.Network{Inputs: d.x.Rows, Blocks: []unit.Block{units}, Weights: dense.Identity(outputs)}
	return &outcome{network: network, misses: misses}, nil
}

// fitWeights returns a network whose output weights and bias are the linear model's.
func fitWeights(j *job) (models.Network, []miss, error) {
	d := j.data
	// Plain least squares, unless rows are so few that it would make a flattering yardstick.
	shrink := d.classifies() || d.rows() < 3*d.x.Rows
	var space *rowSpace
	if !d.classifies() { // many weights for classes are found by descent already
		if min(d.rows(), d.x.Rows) > maxDirectSize {
			return descendRidges(j)
		}
		space = newRowSpace(d.x)
	}
	if space != nil {
		d.x = space.coordinates
	}
	l, misses, err := fitOutputs(j.ctx, d, shrink)
	if err != nil {
		return models.Network{}, nil, err
	}
	if space != nil {
		l.network.Weights = space.featureWeights(l.network.Weights)
	}
	return l.network, misses, nil
}

// descendRidges fits a ridge regression by L-BFGS. It weakens the ridge, each fit
// starting from the last, for as long as held-out rows gain, and then trains on all rows.
func descendRidges(j *job) (models.Network, []miss, error) {
	const steps = 40
	d := j.data
	f := d.holdOut(j.stream(foldStream))
	n := givenNetwork(d.x.Rows, dense.New(1, d.x.Rows), []float64{0})
	p := newPrior(0)
	best, bestRidge, leastError := n.Clone(), 0.0, math.Inf(1)
	// A ridge of the features' total variance suits a target that is half noise.
	for _, share := range []float64{100, 10, 1, 0.1, 0.01, 1e-4} {
		p.role[unit.OutputWeight] = share * totalVariance(d.x)
		if err := refineByDescent(j.ctx, n, f.train, p, steps); err != nil {
			return n, nil, err
		}
		heldError := f.held.errorOf(n.Evaluate(f.held.x))
		if heldError >= leastError {
			break
		}
		best, bestRidge, leastError = n.Clone(), p.role[unit.OutputWeight], heldError
	}
	misses := missesOf(best.Evaluate(f.held.x).Data, f.held.y.Row(0))
	p.role[unit.OutputWeight] = bestRidge
	return best, misses, refineByDescent(j.ctx, best, d, p, steps)
}

// fitOutputs fits a weight to each feature, and a bias. With shrink, the
// evidence chooses a ridge. For a regression it also returns leave-one-out errors.
func fitOutputs(ctx context.Context, d data, shrink bool) (*learner, []miss, error) {
	l := &learner{data: d, prior: newPrior(0), damping: 1e-9}
	l.network = givenNetwork(d.x.Rows, dense.New(d.outputs(), d.x.Rows), constantNetwork(d).Bias)
	l.prior.role[unit.OutputWeight] = 1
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
type given struct{ unit.Kind }

func (given) Fields() []unit.Field { return nil }

func (given) Values(dst dense.Matrix, b unit.Block, x dense.Matrix) {
	dst.Copy(x.RowRange(x.Rows-b.Units, x.Rows))
}

// givenNetwork weighs the last features of so many, starting from the given weights and bias.
func givenNetwork(features int, weights dense.Matrix, bias []float64) models.Network {
	units := unit.Block{Kind: given{}, Units: weights.Cols, Inputs: features}
	return models.Network{Inputs: features, Blocks: []unit.Block{units}, Weights: weights, Bias: slices.Clone(bias)}
}
