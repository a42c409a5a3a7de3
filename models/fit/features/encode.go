// Package features turns a table's raw values into the problem that a recipe
// fits, and learns the scaling with which the model will do the same for new rows.
//
// encode.go has the steps and their checks, scaling.go the scaling of numbers,
// categories and gaps, warp.go the choice of a warp for a long tail, and cycles.go that of a date's cycles.
package features

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
	"basislab/models/table"
)

// Rows are the training rows, in the user's units.
type Rows struct {
	Inputs   []models.Variable
	Target   models.Variable
	Raw      dense.Matrix // inputs × rows
	Y        []float64
	Sampling train.Sampling
}

// maxCells bounds rows × features, at 8 bytes each.
const maxCells = 150_000_000

// Encode sets the model's Inputs and Target, with a scaling that it learns from the rows, and returns the rows scaled.
// A fault in them is a [message.InputError].
func Encode(ctx context.Context, model *models.Model, rows Rows, scaling Scaling) (train.Problem, error) {
	if err := rows.check(); err != nil {
		return train.Problem{}, err
	}
	model.Target = learnTarget(rows.Target, rows.Y, scaling)
	y := encodeTarget(model.Target, rows.Y)

	scores := targetScores(model.Target, rows.Y, y)
	model.Inputs = make(models.Inputs, len(rows.Inputs))
	parallel.Each(ctx, len(rows.Inputs), func(i int) {
		model.Inputs[i] = learnInput(rows.Inputs[i], rows.Raw.Row(i), scores, scaling)
	})
	scales := featureScales(model.Inputs)
	if len(scales)*len(rows.Y) > maxCells {
		const text = "%d rows of %d numbers and category levels are too many to fit; " +
			"leave out a column with many levels, or some rows"
		return train.Problem{}, message.Errorf(text, len(rows.Y), len(scales))
	}

	x := model.Inputs.Features(rows.Raw)
	parallel.Each(ctx, x.Rows, func(j int) { quantise(x.Row(j)) })
	distribution := model.Target.Likelihood()
	if quasi, ok := distribution.(likelihood.Quasi); ok {
		distribution = quasi.ForTargets(y.Data)
	}
	owners := model.Inputs.Owners()
	return train.Problem{X: x, Y: y, Likelihood: distribution, Sampling: rows.Sampling, Scales: scales, Owners: owners}, nil
}

func (r Rows) check() error {
	isInfinite := func(v float64) bool { return math.IsInf(v, 0) } // NaN is a gap, which an input may have
	isNoWeight := func(w float64) bool { return !dense.IsFinite(w) || w <= 0 }
	switch {
	case len(r.Y) < 2:
		return message.Errorf("a fit needs at least 2 training rows")
	case len(r.Inputs) == 0:
		return message.Errorf("there is no input column to predict from")
	case !dense.AllFinite(r.Y) || slices.ContainsFunc(r.Raw.Data, isInfinite):
		return message.Errorf("the rows hold a value that is not finite")
	case !r.Target.Admits(r.Y):
		return message.Errorf("the target %s has a value that its kind cannot take", message.Quote(r.Target.Name))
	case slices.ContainsFunc(r.Sampling.Weights, isNoWeight):
		return message.Errorf("every row's weight must be a positive number")
	case !dense.Varies(r.Y):
		const text = "the target %s never varies in the training rows, so there is nothing to learn"
		return message.Errorf(text, message.Quote(r.Target.Name))
	}
	return nil
}

// encodeTarget returns a row of indicators for each class, or one row of numbers, as the likelihood fits them.
func encodeTarget(target models.Variable, raw []float64) dense.Matrix {
	if target.Type == table.Category {
		y := dense.New(len(target.Levels), len(raw))
		for r, class := range raw {
			y.Set(int(class), r, 1)
		}
		return y
	}
	y := dense.New(1, len(raw))
	for r, v := range raw {
		y.Data[r] = target.Encode(v)
	}
	quantise(y.Data)
	return y
}

// averageShare is how far a count or a proportion is moved towards their average, so that the link of a 0 is finite.
const averageShare = 0.1

// targetScores returns the targets on the scale on which the units add up. A count is encoded as it is,
// but one that is proportional to an input needs that input's logarithm, and would grow exponentially without it.
func targetScores(target models.Variable, raw []float64, encoded dense.Matrix) dense.Matrix {
	if target.Family == "" {
		return encoded
	}
	average := stat.Mean(raw, nil)
	scores := dense.New(1, len(raw))
	for r, y := range raw {
		scores.Data[r] = target.Standardise((1-averageShare)*y + averageShare*average)
	}
	return scores
}

// featureScales returns each feature's deviation in the user's units, or 0 for an indicator.
func featureScales(inputs models.Inputs) []float64 {
	var scales []float64
	for _, in := range inputs {
		ofInput := make([]float64, in.Width())
		if in.Type != table.Category {
			ofInput[0] = in.Restore(0.5) - in.Restore(-0.5)
		}
		for w := range in.Waves() {
			ofInput[1+w] = models.WaveScale
		}
		scales = append(scales, ofInput...)
	}
	return scales
}

// quantise drops the last bits, in which a change of the user's units shows.
// Growth would amplify them into another network.
func quantise(standardised []float64) {
	const step = 0x1p-36
	for i, v := range standardised {
		standardised[i] = math.RoundToEven(v*(1/step)) * step
	}
}
