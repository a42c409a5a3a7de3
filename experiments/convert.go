package experiments

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments/inspect"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/likelihood"
	"basislab/models/privacy"
	"basislab/models/sphere"
)

// ConversionReport says how far a converted model is from the original: in the target's units,
// on the scale of its link if it has one or, for classes, in the scores before the softmax.
type ConversionReport struct {
	To        string          `json:"to"`
	Link      models.Link     `json:"link,omitempty" enum:"log,logit" doc:"With a link, a difference d is a factor of exp(d), in the prediction or in its odds."`
	Cost      *ConversionCost `json:"cost,omitempty" doc:"Absent without a table."`
	Bound     Float           `json:"bound" doc:"No point of the sphere differs by more, before any fine-tuning. Null where none is known."`
	Gaussians int             `json:"gaussians,omitempty" doc:"How many stand in for the units of a captured block."`
	// Missed is nil in a stored report that was made without it.
	Missed []int `json:"missed,omitzero" doc:"The units whose error over all the rows exceeds the tolerance, before any fine-tuning."`
	// Measured and FineTuned are absent without a table, and without fine-tuning.
	Measured         *Difference `json:"measured,omitempty"`
	FineTuned        *Difference `json:"fine_tuned,omitempty"`
	ParametersBefore int         `json:"parameters_before"`
	ParametersAfter  int         `json:"parameters_after"`
}

// noBound is that of a deep model or a block whose units have changed.
var noBound = Float(math.NaN())

// ConversionCost is what a conversion does to the task, in the user's terms.
type ConversionCost struct {
	Measure audit.Measure `json:"measure" enum:"accuracy,rmse,agreement,rms_change,kept"`
	Rows    int           `json:"rows"`
	Before  Float         `json:"before"`
	After   Float         `json:"after"`
}

func costOf(original, converted *models.Model, rows inspect.Table) *ConversionCost {
	task := inspect.NewTask(original, rows.Raw, rows.Y)
	score := task.Scorer(dense.Indices(rows.Raw.Cols))
	return &ConversionCost{
		Measure: task.Measure(),
		Rows:    rows.Raw.Cols,
		Before:  Float(score(original.Scores(rows.Raw))),
		After:   Float(score(converted.Scores(rows.Raw))),
	}
}

// Difference compares two models on the rows of a table. It is on the scale of the [ConversionReport].
// It comes before any floor or ceiling, which can only make it less.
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

// Convert converts a model, and measures the change on some rows, of
// which there may be none. Messages name unit k of a shallow model as numbers[k].
func Convert(ctx context.Context, m *models.Model, rows inspect.Table, to sphere.Conversion, numbers []int) (*Converted, error) {
	raw := rows.Raw
	if to.FineTune && raw.Cols == 0 {
		return nil, message.Errorf("fine-tuning needs a table")
	}
	done, err := sphere.Convert(ctx, m, raw, to, numbers)
	if err != nil {
		return nil, err
	}
	c := &Converted{Model: done.Model, Notes: done.Notes}
	c.Report = ConversionReport{
		To:               to.To,
		Link:             m.Target.Link,
		Bound:            Float(done.Bound * m.Target.Scale),
		Missed:           done.Missed,
		ParametersBefore: m.Parameters(),
		ParametersAfter:  done.Model.Parameters(),
	}
	// change is what the conversion adds to the interval's half-width, in standardised units.
	change := done.Bound
	if raw.Cols > 0 {
		final, err := c.measure(ctx, m, raw, to.FineTune)
		if err != nil {
			return nil, err
		}
		c.Report.Cost = costOf(m, c.Model, rows)
		change = normal95 * float64(final.RMS) / m.Target.Scale
	} else if knowsNoRanges(m) {
		const assumed = "With no table, the sphere takes in inputs up to 3 from zero after the network's own scaling."
		c.Notes = append(c.Notes, message.Notef(assumed))
	}
	if m.Interval != nil && done.Bound > 0 {
		widen(c.Model, change)
	}
	c.Model.HoldsRows = privacy.HoldsRows(c.Model, raw)
	return c, nil
}

// knowsNoRanges reports whether nothing in a model says where its inputs lie.
func knowsNoRanges(m *models.Model) bool {
	return m.IsShallow() && m.Sphere == nil && !m.Inputs[0].HasRange() && m.Inputs[0].Levels == nil
}

// widen adds an independent error, in scores, to a model's interval, so that the squares of the two widths add up.
// A known group gets all of that error too. The interval and the groups are copied, since the original shares them.
func widen(m *models.Model, by float64) {
	by *= widthPerScore(m)
	interval := *m.Interval
	width := math.Exp(interval.LogWidth)
	widened := math.Hypot(width, by)
	interval.LogWidth = math.Log(widened)
	m.Interval = &interval
	if m.Groups != nil {
		groups := *m.Groups
		groups.Narrowing = math.Hypot(groups.Narrowing*width, by) / widened
		m.Groups = &groups
	}
}

// widthPerScore takes an error in scores to the units of exp(LogWidth). Those are scores, but for
// a target with a family they are Pearson residuals, and the factor is that of a middling score.
func widthPerScore(m *models.Model) float64 {
	const step = 1e-6 // for a forward difference
	if m.Target.Family == "" || m.Interval.Scores == nil {
		return 1
	}
	score := (m.Interval.Scores.Low + m.Interval.Scores.High) / 2
	distribution := m.Target.Likelihood().(likelihood.WithInterval)
	missPerScore := distribution.Miss(score, distribution.Target(score+step)) / step
	return missPerScore / math.Exp(m.Interval.Slope*score)
}

// measure reports the difference from the original on the rows, before and after any fine-tuning, and returns the last.
func (c *Converted) measure(ctx context.Context, original *models.Model, raw dense.Matrix, fineTune bool) (*Difference, error) {
	c.Report.Measured = difference(original, c.Model, raw)
	if !fineTune {
		return c.Report.Measured, nil
	}
	rng := newRand(1, 1) // A conversion has no seed, and always gives the same model.
	rows := raw.PickCols(dense.Sample(rng, raw.Cols, fineTuningRows))
	if err := fit.Distil(ctx, c.Model, rows, original.Scores(rows)); err != nil {
		return nil, err
	}
	c.Report.FineTuned = difference(original, c.Model, raw)
	return c.Report.FineTuned, nil
}

func difference(a, b *models.Model, raw dense.Matrix) *Difference {
	change := a.Scores(raw)
	floats.Sub(change.Data, b.Scores(raw).Data)
	if change.Rows > 1 {
		change.CentreColumns() // A shift of every class's score changes no prediction.
	}
	floats.Scale(a.Target.Scale, change.Data)
	rms := floats.Norm(change.Data, 2) / math.Sqrt(float64(len(change.Data)))
	return &Difference{RMS: Float(rms), Largest: Float(floats.Norm(change.Data, math.Inf(1)))}
}
