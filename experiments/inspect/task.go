package inspect

import (
	"math"

	"basislab/models"
	"basislab/models/audit"
	"basislab/models/dense"
	"basislab/models/likelihood"
)

// Task scores the answers of a changed model: against the target or, if there is none, against the original's answers.
type Task struct {
	original *models.Model
	raw      dense.Matrix
	y        []float64
}

// NewTask takes raw rows, and their raw target or nil.
func NewTask(original *models.Model, raw dense.Matrix, y []float64) Task {
	return Task{original: original, raw: raw, y: y}
}

// Measure names what a [Task.Scorer] gives.
func (t Task) Measure() audit.Measure {
	switch {
	case t.y != nil && t.original.Classifies():
		return audit.Accuracy
	case t.y != nil:
		return audit.RMSE
	case t.original.Classifies():
		return audit.Agreement
	}
	return audit.RMSChange
}

// Scorer returns the function that judges a last layer's outputs for the listed rows. It skips a row without a target.
func (t Task) Scorer(rows []int) func(scores dense.Matrix) float64 {
	wanted := t.wanted(rows)
	return func(scores dense.Matrix) float64 {
		var right, squares, count float64
		for r, answer := range t.answers(scores) {
			if math.IsNaN(wanted[r]) {
				continue
			}
			count++
			squares += (answer - wanted[r]) * (answer - wanted[r])
			if answer == wanted[r] {
				right++
			}
		}
		if t.original.Classifies() {
			return right / max(count, 1)
		}
		return math.Sqrt(squares / max(count, 1))
	}
}

func (t Task) wanted(rows []int) []float64 {
	if t.y != nil {
		return dense.Pick(t.y, rows)
	}
	return t.answers(t.original.Scores(t.raw.PickCols(rows)))
}

// answers returns the raw target that is predicted for each row.
func (t Task) answers(scores dense.Matrix) []float64 {
	predictions := t.original.Interpret(scores)
	if !t.original.Classifies() {
		return predictions.Data
	}
	classes := make([]float64, predictions.Cols)
	for r, class := range likelihood.Likeliest(predictions) {
		classes[r] = float64(class)
	}
	return classes
}
