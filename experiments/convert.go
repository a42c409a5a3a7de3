package experiments

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/privacy"
	"basislab/models/sphere"
)

// ConversionReport says how far a converted model is from the original, in the
// target's units or, for classes, in the scores before the softmax.
type ConversionReport struct {
	To    string `json:"to"`
	Bound Float  `json:"bound" doc:"No point of the sphere differs by more, before any fine-tuning."`
	// Missed is nil in a stored report that was made without it.
	Missed []int `json:"missed,omitzero" doc:"The units whose error over all the rows exceeds the tolerance, before any fine-tuning."`
	// Measured and FineTuned are absent without a table, and without fine-tuning.
	Measured         *Difference `json:"measured,omitempty"`
	FineTuned        *Difference `json:"fine_tuned,omitempty"`
	ParametersBefore int         `json:"parameters_before"`
	ParametersAfter  int         `json:"parameters_after"`
}

// Difference compares two models on the rows of a table.
type Difference struct {
	RMS     Float `json:"rms"`
	Largest Float `json:"largest"`
}

// Converted is a model in another form.
type Converted struct {
	Model  *models.Model
	Report ConversionReport
	Notes  []message.Note
}

const (
	// fineTuningRows bounds the rows on which a converted network is trained.
	fineTuningRows = 5000
	// normal95 is the normal distribution's 95th percentile, which bounds a 90% interval.
	normal95 = 1.645
)

// Convert converts a model, and measures the change on the rows of raw, of
// which there may be none. Messages name unit k as numbers[k].
func Convert(ctx context.Context, m *models.Model, raw dense.Matrix, to sphere.Conversion, numbers []int) (*Converted, error) {
	if to.FineTune && raw.Cols == 0 {
		return nil, message.Errorf("fine-tuning needs a table")
	}
	done, err := sphere.Convert(ctx, m, raw, to, numbers)
	if err != nil {
		return nil, err
	}
	c := &Converted{Model: done.Model, Notes: done.Notes, Report: ConversionReport{
		To: to.To, Bound: Float(done.Bound * m.Target.Scale), Missed: done.Missed,
		ParametersBefore: m.Parameters(), ParametersAfter: done.Model.Parameters(),
	}}
	change := done.Bound
	if raw.Cols > 0 {
		final, err := c.measure(ctx, m, raw, to.FineTune)
		if err != nil {
			return nil, err
		}
		change = normal95 * float64(final.RMS) / m.Target.Scale
	} else if m.Sphere == nil && !m.Inputs[0].HasRange() && m.Inputs[0].Levels == nil {
		const assumed = "With no table, the sphere takes in inputs up to 3 from zero after the network's own scaling."
		c.Notes = append(c.Notes, message.Notef(assumed))
	}
	if m.Interval != nil && done.Bound > 0 {
		widened := *m.Interval
		widened.LogWidth = math.Log(math.Hypot(math.Exp(widened.LogWidth), change))
		c.Model.Interval = &widened
	}
	c.Model.HoldsRows = privacy.HoldsRows(c.Model, raw)
	return c, nil
}

// measure reports the difference from the original on the rows, before and after any fine-tuning, and returns the last.
func (c *Converted) measure(ctx context.Context, original *models.Model, raw dense.Matrix, fineTune bool) (*Difference, error) {
	c.Report.Measured = difference(original, c.Model, raw)
	if !fineTune {
		return c.Report.Measured, nil
	}
	sample := raw.PickCols(dense.Sample(rand.New(rand.NewPCG(1, 1)), raw.Cols, fineTuningRows)) //nolint:gosec // repeatable by design
	if err := fit.Distil(ctx, c.Model, sample, original.Scores(sample)); err != nil {
		return nil, err
	}
	c.Report.FineTuned = difference(original, c.Model, raw)
	return c.Report.FineTuned, nil
}

func difference(a, b *models.Model, raw dense.Matrix) *Difference {
	scores := a.Scores(raw)
	floats.Sub(scores.Data, b.Scores(raw).Data)
	if scores.Rows > 1 { // a shift of every class's score changes nothing, so the differences are centred
		mean := dense.New(1, raw.Cols)
		mean.AddProduct(1/float64(scores.Rows), dense.FromRows(slices.Repeat([]float64{1}, scores.Rows)), scores)
		for _, row := range scores.RowSlices() {
			floats.Sub(row, mean.Data)
		}
	}
	floats.Scale(a.Target.Scale, scores.Data)
	return &Difference{Float(floats.Norm(scores.Data, 2) / math.Sqrt(float64(len(scores.Data)))), Float(floats.Norm(scores.Data, math.Inf(1)))}
}
