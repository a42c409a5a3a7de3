package block

import (
	"context"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/dense"
	"basislab/models/match"
	"basislab/models/sphere"
)

// Converted is a block with radial units, as the file that [ModuleCode] reads.
type Converted struct {
	File []byte
	// Kept is the share of the variance of the block's output that it keeps, on so many Rows, which fitted nothing.
	Kept float64
	Rows int
	// Gaussians counts them, and is 0 for the radial form.
	Gaussians int
	// Missed lists the units, from 1, whose Gaussians miss the tolerance on the rows that fitted them.
	Missed     []int
	Parameters int
	// HoldsRows says that some unit points straight at a row.
	HoldsRows bool
}

// mostJudged is how many rows measure a conversion. They are half of all, at most.
const mostJudged = 2048

// converter holds a block's units, and its rows on their way to the sphere.
type converter struct {
	*Block
	form   *sphere.Form
	on     *models.Sphere
	radius float64
	units  match.Units
	// matches has an entry for each unit, unless the form is radial.
	matches []match.Match
}

// CheckConversion refuses one that a block cannot have.
func CheckConversion(to sphere.Conversion) (*sphere.Form, error) {
	form, err := to.Form()
	switch {
	case err != nil:
		return nil, err
	case form.Name != "radial" && form.Gaussians == 0:
		return nil, message.Errorf("a captured block converts to radial, gaussian or multiscale, not to %s", form.Name)
	case to.FineTune:
		return nil, message.Errorf("a captured block is not fine-tuned here; its converted module can be trained in PyTorch")
	}
	return form, sphere.CheckLayer(to.Layer, 1)
}

// Convert rewrites the block's units, and measures what that keeps. report, unless it is nil, is told of its progress.
func (b *Block) Convert(ctx context.Context, to sphere.Conversion, report func(fraction float64)) (*Converted, error) {
	form, err := CheckConversion(to)
	if err != nil {
		return nil, err
	}
	judged := min(mostJudged, b.Inputs.Cols/2)
	features := b.Layer.Features(b.Inputs.PickCols(audit.SampleFirst(b.Inputs.Cols, judged)))
	c := &converter{Block: b, form: form, on: b.Layer.Sphere, radius: 1}
	if c.on == nil {
		c.on = models.SphereAround(features)
		c.radius = c.on.Radius
	}
	c.units = match.UnitsOf(b.Layer.Network, c.radius)

	converted := &Converted{Kept: 1, Rows: judged, Missed: []int{}}
	if converted.HoldsRows, err = c.matchUnits(ctx, features, judged, to.Matcher(form), report); err != nil {
		return nil, err
	}
	if form.Gaussians > 0 {
		if converted.Kept, err = c.measure(ctx, features.ColRange(0, judged)); err != nil {
			return nil, err
		}
	}
	for k, found := range c.matches {
		converted.Gaussians += len(found.Heights)
		if !(found.Error <= to.Matcher(form).Tolerance) {
			converted.Missed = append(converted.Missed, k+1)
		}
	}
	converted.File, converted.Parameters = c.encode()
	return converted, nil
}

// matchUnits fits Gaussians on all but the first so many rows, and reports whether some unit points at a row.
func (c *converter) matchUnits(
	ctx context.Context, features dense.Matrix, judged int, matcher sphere.Matcher, report func(fraction float64),
) (holdsRows bool, err error) {
	count := len(c.units.List)
	if c.form.Gaussians > 0 {
		c.matches = make([]match.Match, count)
	}
	inverseLengths := match.InverseLengths(features, c.radius)
	touches := make([]bool, count)
	var done atomic.Int64
	err = c.units.Scan(ctx, features, func(k int, rows match.Rows) {
		touches[k] = rows.PointsAtARow(inverseLengths)
		if c.matches != nil {
			c.matches[k] = matcher.Match(rows.Range(judged, len(rows.Z)))
		}
		if report != nil {
			report(float64(done.Add(1)) / float64(count))
		}
	})
	return slices.Contains(touches, true), err
}

// measure returns the share of the variance of the block's output that the Gaussians keep, on the columns of x.
func (c *converter) measure(ctx context.Context, x dense.Matrix) (float64, error) {
	errors := dense.New(len(c.matches), x.Cols)
	departures := dense.New(len(c.matches), x.Cols)
	err := c.units.Scan(ctx, x, func(k int, rows match.Rows) {
		c.matches[k].Write(errors.Row(k), rows.Z, rows.Up)
		floats.Sub(errors.Row(k), rows.Values)
		copy(departures.Row(k), rows.Values)
		floats.AddConst(-rows.Moments().Constant().Intercept, departures.Row(k))
	})
	down := dense.NewMultiplier(c.Layer.Network.Weights)
	squaresOf := func(values dense.Matrix) float64 {
		outputs := dense.New(c.Layer.Network.Outputs(), x.Cols)
		down.Write(outputs, values)
		return floats.Dot(outputs.Data, outputs.Data)
	}
	return audit.Kept(squaresOf(errors), squaresOf(departures)), err
}
