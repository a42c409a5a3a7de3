package experiments

import (
	"context"
	"sync/atomic"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
)

// Metrics are a model's scores, beside the linear model's.
type Metrics struct {
	Train    *Scores `json:"train,omitempty" doc:"Absent when there is no table."`
	Test     *Scores `json:"test,omitempty" doc:"Absent when no row was held out."`
	Linear   *Scores `json:"linear,omitempty" doc:"The linear model on the test rows, or on the training rows if there are none."`
	Baseline *Scores `json:"baseline,omitempty" doc:"The training rows' mean, or class shares, on the same rows as linear."`
	// Others are the model's scores under the ways to hold rows out that the verdict does not quote.
	Others []OtherScores `json:"others,omitempty"`
}

// OtherScores answer another question than [Metrics.Test] does, such as that of a new visit of a known patient.
type OtherScores struct {
	Validation Validation `json:"validation"`
	Test       *Scores    `json:"test"`
}

// Headline returns the test scores, or the training scores if there are none.
func (m Metrics) Headline() *Scores {
	if m.Test != nil {
		return m.Test
	}
	return m.Train
}

// TestShare is the share of the rows that were held out.
func (m Metrics) TestShare() float64 {
	if m.Test == nil {
		return 0
	}
	return float64(m.Test.Rows) / float64(m.Train.Rows+m.Test.Rows)
}

// WithoutCells returns the metrics less the largest error, which is one row's residual.
func (m Metrics) WithoutCells() Metrics {
	shown := Metrics{
		Train:    withoutWorst(m.Train),
		Test:     withoutWorst(m.Test),
		Linear:   withoutWorst(m.Linear),
		Baseline: withoutWorst(m.Baseline),
	}
	for _, other := range m.Others {
		shown.Others = append(shown.Others, OtherScores{Validation: other.Validation, Test: withoutWorst(other.Test)})
	}
	return shown
}

func withoutWorst(s *Scores) *Scores {
	if s == nil {
		return nil
	}
	copied := *s
	copied.Worst = nil
	return &copied
}

// Losses returns each row's squared error or, for classes, 1 if it is wrong.
func (r *Result) Losses(rows Rows) []float64 {
	m := r.Model
	predictions := m.Interpret(m.Scores(rows.Raw()))
	return targetKindOf(m).losses(predictions, Cast[float64](rows.Target))
}

// score scores a model on some of the problem's rows, and gives nil for none.
func (p *problem) score(m *models.Model, rows []int) *Scores {
	if len(rows) == 0 {
		return nil
	}
	predictions, covered := p.predict(m, rows)
	scores := targetKindOf(m).scores(predictions, dense.Pick(p.y, rows))
	if m.Interval != nil {
		scores.Coverage = new(Float(float64(covered) / float64(len(rows))))
	}
	return scores
}

// scoringChunk is how many rows a thread scores at a time.
const scoringChunk = 4 * dense.BlockSize

// predict returns a model's predictions for some rows, and how many of their targets lie within its interval.
func (p *problem) predict(m *models.Model, rows []int) (predictions dense.Matrix, covered int64) {
	outputs := dense.New(m.Network.Outputs(), len(rows))
	var within atomic.Int64
	chunks := (len(rows) + scoringChunk - 1) / scoringChunk
	parallel.Each(parallel.WithThreads(context.Background(), p.threads), chunks, func(i int) {
		from := i * scoringChunk
		to := min(from+scoringChunk, len(rows))
		raw := p.raw.PickCols(rows[from:to])
		scores := m.Scores(raw)
		outputs.ColRange(from, to).Copy(scores)
		if m.Interval != nil {
			lower, upper := m.Bounds(raw, scores.Data, nil)
			within.Add(p.countWithin(rows[from:to], lower, upper))
		}
	})
	return m.Interpret(outputs), within.Load()
}

// countWithin counts the rows whose target lies within their bounds.
func (p *problem) countWithin(rows []int, lower, upper []float64) int64 {
	var count int64
	for i, r := range rows {
		if lower[i] <= p.y[r] && p.y[r] <= upper[i] {
			count++
		}
	}
	return count
}
