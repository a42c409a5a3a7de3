package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
	"basislab/models/table"
)

// maxCells bounds rows × features, at 8 bytes each.
const maxCells = 150_000_000

// scaling is how a recipe wants its numbers.
type scaling int

const (
	standardised scaling = iota
	warped               // standardised, after a warp if they have a long tail
	boxed                // within [−1, 1], and untouched if they lie there; the target keeps its zero
)

// encode learns the model's scaling from the task's rows, and returns them scaled.
func encode(ctx context.Context, model *models.Model, task Task, as scaling) (data, error) {
	switch {
	case len(task.Y) < 2:
		return data{}, message.Errorf("a fit needs at least 2 training rows")
	case len(task.Inputs) == 0:
		return data{}, message.Errorf("there is no input column to predict from")
	case slices.ContainsFunc(task.Y, notFinite) || slices.ContainsFunc(task.Raw.Data, func(v float64) bool { return math.IsInf(v, 0) }):
		return data{}, message.Errorf("the rows hold a value that is not finite")
	case !dense.Varies(task.Y):
		return data{}, message.Errorf("the target %s never varies in the training rows, so there is nothing to learn", message.Quote(task.Target.Name))
	}
	var d data
	model.Target, d.y = encodeTarget(task.Target, task.Y, as)
	model.Inputs = make(models.Inputs, len(task.Inputs))
	parallel.Each(ctx, len(task.Inputs), func(i int) {
		v, raw := task.Inputs[i], task.Raw.Row(i)
		if v.Warp = nil; as == warped && v.Type == table.Number {
			v.Warp = chooseWarp(raw, d.y)
		}
		in := learnInput(v, raw)
		if as == boxed && in.HasRange() {
			in.Mean, in.Scale = 0, 1
			if slices.ContainsFunc(raw, func(v float64) bool { return math.Abs(v) > 1 }) {
				in.Mean, in.Scale = (in.Low+in.High)/2, (in.High-in.Low)/2
			}
		}
		model.Inputs[i] = in
	})
	for _, in := range model.Inputs {
		scales := make([]float64, in.Width())
		if in.Type != table.Category {
			scales[0] = in.Restore(0.5) - in.Restore(-0.5)
		}
		d.scales = append(d.scales, scales...)
	}
	if len(d.scales)*len(task.Y) > maxCells {
		return d, message.Errorf("%d rows of %d numbers and category levels are too many to fit; leave out a column with many levels, or some rows", len(task.Y), len(d.scales))
	}
	d.x = model.Inputs.Features(task.Raw)
	parallel.Each(ctx, d.x.Rows, func(j int) { quantise(d.x.Row(j)) })
	return d, nil
}

// quantise drops the last bits, in which a change of units shows. Growth
// would amplify them into another network.
func quantise(standardised []float64) {
	for i, v := range standardised {
		standardised[i] = math.RoundToEven(v*0x1p36) * 0x1p-36
	}
}

func encodeTarget(target models.Variable, raw []float64, as scaling) (models.Variable, dense.Matrix) {
	if target.Type == table.Category {
		y := dense.New(len(target.Levels), len(raw))
		for r, class := range raw {
			y.Set(int(class), r, 1)
		}
		target.Scale = 1
		return target, y
	}
	if target = learnScaling(target, raw); as == boxed {
		target.Mean, target.Scale = 0, max(-target.Low, target.High)
	}
	y := dense.New(1, len(raw))
	for r, v := range raw {
		y.Data[r] = target.Standardise(v)
	}
	quantise(y.Data)
	return target, y
}

func learnInput(v models.Variable, raw []float64) models.Input {
	present := raw
	if floats.HasNaN(raw) {
		present = slices.DeleteFunc(slices.Clone(raw), math.IsNaN)
	}
	gaps := len(raw) - len(present)
	// A handful of gaps cannot show what a gap means.
	in := models.Input{Variable: v, FlagsGaps: gaps >= 5 && 100*gaps >= len(raw)}
	if v.Type != table.Category {
		in.Variable = learnScaling(v, present)
		return in
	}
	// Any two levels then lie 2 apart, as two typical values of a number do.
	in.Scale, in.Shares = math.Sqrt(0.5), make([]float64, len(v.Levels))
	if len(v.Levels) == 2 {
		in.Scale = 0.5
	}
	for _, level := range present {
		if level != models.NewLevel {
			in.Shares[int(level)]++
		}
	}
	floats.Scale(1/float64(max(len(present), 1)), in.Shares)
	return in
}

func learnScaling(v models.Variable, present []float64) models.Variable {
	if v.Scale = 1; len(present) == 0 {
		return v
	}
	v.Low, v.High = privacy.Range(present)
	moved := present
	if v.Warp != nil {
		moved = make([]float64, len(present))
		for r, x := range present {
			moved[r] = v.Warp.Apply(x)
		}
	}
	mean, deviation := stat.PopMeanStdDev(moved, nil)
	if v.Mean = mean; dense.Varies(present) && deviation > 0 {
		v.Scale = deviation
	}
	return v
}
