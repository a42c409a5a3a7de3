package validate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
)

// Trial is a model with the rows that trained it and those that test it. The model is nil if the target never
// varied in the training rows, which can happen to a fold of a rare event. Their mean then stands in for it.
type Trial struct {
	Split
	Model *models.Model
}

// Trials are the fits whose test rows, one after another, make a score. Their methods take the task of the whole table.
type Trials []Trial

// FitsAtOnce bounds the memory of a cross-validation. Any further threads work within those fits.
const FitsAtOnce = 2

// FitTrials fits a model to the training rows of each split, on ctx's threads.
func FitTrials(
	ctx context.Context, table fit.Task, splits []Split, train func(fit.Task) (*fit.Fitted, error),
) (Trials, error) {
	trials := make(Trials, len(splits))
	errs := make([]error, len(splits))
	fitOne := func(i int) {
		trials[i].Split = splits[i]
		task := table.WithRows(splits[i].Train)
		if !dense.Varies(task.Y) {
			return
		}
		var fitted *fit.Fitted
		fitted, errs[i] = train(task)
		if errs[i] == nil {
			trials[i].Model = fitted.Model
		}
	}
	var taken atomic.Int64
	parallel.Each(ctx, FitsAtOnce, func(int) {
		for i := int(taken.Add(1)) - 1; i < len(splits); i = int(taken.Add(1)) - 1 {
			fitOne(i)
		}
	})
	return trials, cmp.Or(errs...)
}

// Splits returns the split of each trial.
func (trials Trials) Splits() []Split {
	splits := make([]Split, len(trials))
	for i, trial := range trials {
		splits[i] = trial.Split
	}
	return splits
}

// Tested lists the test rows, trial after trial.
func (trials Trials) Tested() []int {
	var rows []int
	for _, trial := range trials {
		rows = append(rows, trial.Test...)
	}
	return rows
}

// WithoutModels returns the trials of the training rows' mean, or of their class shares.
func (trials Trials) WithoutModels() Trials {
	bare := slices.Clone(trials)
	for i := range bare {
		bare[i].Model = nil
	}
	return bare
}

// Predict returns each trial's predictions for its test rows, side by side, as [models.Model.Interpret] gives them.
func (trials Trials) Predict(ctx context.Context, table fit.Task) dense.Matrix {
	return trials.predict(ctx, table, func(*models.Model, chunk) {})
}

// PredictAndCover also returns the share of the test rows that lie within their model's interval, or NaN if none has one.
func (trials Trials) PredictAndCover(ctx context.Context, table fit.Task) (predictions dense.Matrix, coverage float64) {
	var within, bounded atomic.Int64
	predictions = trials.predict(ctx, table, func(m *models.Model, c chunk) {
		if m.Interval != nil {
			lower, upper := m.Bounds(c.Raw, c.scores.Data, c.known)
			within.Add(countWithin(c.Y, lower, upper))
			bounded.Add(int64(len(c.Y)))
		}
	})
	return predictions, float64(within.Load()) / float64(bounded.Load())
}

// predict passes each chunk to visit on its way, perhaps several at once.
func (trials Trials) predict(ctx context.Context, table fit.Task, visit func(*models.Model, chunk)) dense.Matrix {
	predictions := dense.New(max(len(table.Target.Levels), 1), len(trials.Tested()))
	from := 0
	for _, trial := range trials {
		own := predictions.ColRange(from, from+len(trial.Test))
		from += len(trial.Test)
		if trial.Model == nil {
			own.Fill(constantOf(table, trial.Train))
			continue
		}
		trial.eachChunk(ctx, table, func(first int, c chunk) {
			visit(trial.Model, c)
			own.ColRange(first, first+len(c.Y)).Copy(trial.Model.Interpret(c.scores))
		})
	}
	return predictions
}

// constantOf returns the mean of some rows' target, or the share of each class in them.
func constantOf(table fit.Task, rows []int) []float64 {
	y := dense.Pick(table.Y, rows)
	if table.Target.Levels == nil {
		return []float64{stat.Mean(y, nil)}
	}
	shares := make([]float64, len(table.Target.Levels))
	for _, class := range y {
		shares[int(class)] += 1 / float64(len(y))
	}
	return shares
}

// chunk is a few test rows, with the model's scores for them, known groups' offsets included.
type chunk struct {
	fit.Task
	scores dense.Matrix
	known  []float64
}

// chunkRows is how many rows a thread scores at a time.
const chunkRows = 4 * dense.BlockSize

// eachChunk scores the test rows on ctx's threads. first is a chunk's place among them.
func (t Trial) eachChunk(ctx context.Context, table fit.Task, use func(first int, c chunk)) {
	known := table.Labels.KnownTo(t.Model)
	parallel.Each(ctx, (len(t.Test)+chunkRows-1)/chunkRows, func(i int) {
		first := i * chunkRows
		rows := t.Test[first:min(first+chunkRows, len(t.Test))]
		c := chunk{Task: table.WithRows(rows)}
		c.scores = t.Model.Scores(c.Raw)
		if known != nil {
			c.known = dense.Pick(known, rows)
			t.Model.Groups.AddOffsets(c.scores, c.known)
		}
		use(first, c)
	})
}

func countWithin(y, lower, upper []float64) (count int64) {
	for r, actual := range y {
		if lower[r] <= actual && actual <= upper[r] {
			count++
		}
	}
	return count
}

// Widening returns the least factor, of 1 or more, by which the trials' intervals would hold 90% of their test rows.
// A fit sizes its interval from the rows that it has, which may show little of how later rows or new groups differ.
func (trials Trials) Widening(ctx context.Context, table fit.Task) float64 {
	const most, halvings = 1000.0, 8 // which fixes the factor to 3%
	holds := func(factor float64) bool {
		_, coverage := trials.widened(factor).PredictAndCover(ctx, table)
		return math.IsNaN(coverage) || coverage >= models.Coverage
	}
	if holds(1) {
		return 1
	}
	low, high := 1.0, most
	for range halvings {
		middle := math.Sqrt(low * high)
		if holds(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// WidenedByOthers returns the trials with each interval widened as the other trials call for. Their coverage is then
// an honest estimate for a model that is widened by all of them.
func (trials Trials) WidenedByOthers(ctx context.Context, table fit.Task) Trials {
	var widened Trials
	for i := range trials {
		others := slices.Delete(slices.Clone(trials), i, i+1)
		widened = append(widened, trials[i:i+1].widened(others.Widening(ctx, table))...)
	}
	return widened
}

func (trials Trials) widened(factor float64) Trials {
	widened := slices.Clone(trials)
	for i, trial := range trials {
		if trial.Model != nil && trial.Model.Interval != nil {
			m := *trial.Model
			m.Interval = m.Interval.Widened(factor)
			widened[i].Model = &m
		}
	}
	return widened
}
