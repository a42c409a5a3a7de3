package experiments

import (
	"context"
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
)

// Scores say how well a model does on some rows. Only those of its task are set.
type Scores struct {
	Rows int `json:"rows"`

	MSE      *Float `json:"mse,omitempty"`
	RMSE     *Float `json:"rmse,omitempty"`
	SMSE     *Float `json:"smse,omitempty" doc:"MSE over the variance of these rows' target."`
	R2       *Float `json:"r2,omitempty"`
	Worst    *Float `json:"worst,omitempty" doc:"The largest error. A share without the data leaves it out."`
	Coverage *Float `json:"coverage,omitempty" doc:"The share of rows inside their 90% interval."`

	Accuracy  *Float  `json:"accuracy,omitempty"`
	LogLoss   *Float  `json:"log_loss,omitempty"`
	Confusion [][]int `json:"confusion,omitempty" doc:"Counts, by actual class and then predicted class."`
}

// Error is the one figure by which sizes are compared: SMSE, or the share of wrong classes.
func (s *Scores) Error() Float {
	switch {
	case s == nil || s.Accuracy == nil && s.SMSE == nil:
		return Float(math.NaN())
	case s.Accuracy != nil:
		return 1 - *s.Accuracy
	}
	return *s.SMSE
}

// Metrics are a model's scores, beside the linear model's.
type Metrics struct {
	Train  *Scores `json:"train,omitempty" doc:"Absent when there is no table."`
	Test   *Scores `json:"test,omitempty" doc:"Absent when no row was held out."`
	Linear *Scores `json:"linear,omitempty" doc:"The linear model on the test rows, or on the training rows if there are none."`
}

// Headline returns the test scores, or the training scores if there are none.
func (m Metrics) Headline() *Scores {
	if m.Test != nil {
		return m.Test
	}
	return m.Train
}

// WithoutCells returns the metrics less the largest error, which is one row's residual.
func (m Metrics) WithoutCells() Metrics {
	without := func(s *Scores) *Scores {
		if s == nil {
			return nil
		}
		copied := *s
		copied.Worst = nil
		return &copied
	}
	return Metrics{Train: without(m.Train), Test: without(m.Test), Linear: without(m.Linear)}
}

// score scores a model on some of the problem's rows, and gives nil for none.
func (p *problem) score(m *models.Model, rows []int) *Scores {
	if len(rows) == 0 {
		return nil
	}
	y := dense.Pick(p.y, rows)
	outputs, covered := p.answer(m, rows)
	answers, n := m.Interpret(outputs), float64(len(rows))
	s := &Scores{Rows: len(rows)}
	if m.Classifies() {
		s.Confusion = make([][]int, answers.Rows)
		for class := range s.Confusion {
			s.Confusion[class] = make([]int, answers.Rows)
		}
		var right, loss float64
		for r, predicted := range likelihood.Likeliest(answers) {
			if s.Confusion[int(y[r])][predicted]++; predicted == int(y[r]) {
				right++
			}
			loss -= math.Log(max(answers.At(int(y[r]), r), 1e-15))
		}
		s.Accuracy, s.LogLoss = new(Float(right/n)), new(Float(loss/n))
		return s
	}
	distance := floats.Distance(answers.Data, y, 2)
	mse := distance * distance / n
	s.Worst = new(Float(floats.Distance(answers.Data, y, math.Inf(1))))
	smse := mse / stat.PopVariance(y, nil)
	if s.MSE, s.RMSE, s.SMSE, s.R2 = new(Float(mse)), new(Float(math.Sqrt(mse))), new(Float(smse)), new(Float(1-smse)); m.Interval != nil {
		s.Coverage = new(Float(float64(covered) / n))
	}
	return s
}

// answer returns a model's scores for some rows, and how many lie within their interval.
func (p *problem) answer(m *models.Model, rows []int) (dense.Matrix, int64) {
	const share = 4 * dense.BlockSize
	outputs, covered := dense.New(m.Network.Outputs(), len(rows)), new(atomic.Int64)
	parallel.Each(parallel.WithThreads(context.Background(), p.threads), (len(rows)+share-1)/share, func(i int) {
		part := rows[i*share : min((i+1)*share, len(rows))]
		raw := p.raw.PickCols(part)
		scores := m.Scores(raw)
		if outputs.ColRange(i*share, i*share+len(part)).Copy(scores); m.Interval == nil {
			return
		}
		var within int64
		lower, upper := m.Bounds(raw, scores.Data)
		for at, r := range part {
			if lower[at] <= p.y[r] && p.y[r] <= upper[at] {
				within++
			}
		}
		covered.Add(within)
	})
	return outputs, covered.Load()
}

// TestShare is the share of the rows that were held out.
func (m Metrics) TestShare() float64 {
	if m.Test == nil {
		return 0
	}
	return float64(m.Test.Rows) / float64(m.Train.Rows+m.Test.Rows)
}
