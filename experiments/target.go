package experiments

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
)

// targetKind is all that differs between kinds of target when a model is scored. A new kind is a type in this file,
// a case in [targetKindOf], and its fields in [Scores].
//
// predictions are as [models.Model.Interpret] gives them, with a column for each row. y holds those rows' raw targets.
type targetKind interface {
	// scores sums up how well the predictions match y.
	scores(predictions dense.Matrix, y []float64) *Scores
	// losses returns the loss on each row, by which two models are paired.
	losses(predictions dense.Matrix, y []float64) []float64
	// pointPredictions returns the raw target that is predicted for each row.
	pointPredictions(predictions dense.Matrix) []float64
	// perfectPredictions returns the predictions of a model that is always right, and sure of it.
	perfectPredictions(y []float64) dense.Matrix
	// firstImpossible returns the first row whose target the model could never predict, or -1.
	firstImpossible(y []float64) int
}

func targetKindOf(m *models.Model) targetKind {
	if m.Classifies() {
		return classTarget{classes: len(m.Target.Levels)}
	}
	return numberTarget{}
}

// Scores say how well a model does on some rows. Only those of its task are set.
type Scores struct {
	Rows int `json:"rows"`

	Range *[2]Float `json:"range,omitempty" doc:"For held-out rows, a 90% confidence interval of rmse or accuracy."`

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

// Error is the one figure by which sizes are compared: SMSE, or the share of wrong classes. It is NaN for no scores.
func (s *Scores) Error() Float {
	switch {
	case s != nil && s.Accuracy != nil:
		return 1 - *s.Accuracy
	case s != nil && s.SMSE != nil:
		return *s.SMSE
	}
	return Float(math.NaN())
}

// numberTarget is a regression's target. Its predictions are one row, in the target's units.
type numberTarget struct{}

func (numberTarget) scores(predictions dense.Matrix, y []float64) *Scores {
	distance := floats.Distance(predictions.Data, y, 2)
	worst := floats.Distance(predictions.Data, y, math.Inf(1))
	mse := distance * distance / float64(len(y))
	smse := mse / stat.PopVariance(y, nil)
	return &Scores{
		Rows:  len(y),
		MSE:   new(Float(mse)),
		RMSE:  new(Float(math.Sqrt(mse))),
		SMSE:  new(Float(smse)),
		R2:    new(Float(1 - smse)),
		Worst: new(Float(worst)),
	}
}

func (numberTarget) losses(predictions dense.Matrix, y []float64) []float64 {
	squares := make([]float64, len(y))
	for r, actual := range y {
		residual := predictions.At(0, r) - actual
		squares[r] = residual * residual
	}
	return squares
}

func (numberTarget) pointPredictions(predictions dense.Matrix) []float64 { return predictions.Row(0) }

func (numberTarget) perfectPredictions(y []float64) dense.Matrix { return dense.FromRows(y) }

func (numberTarget) firstImpossible([]float64) int { return -1 }

// classTarget is a classification's target. Its raw value is the index of a class, and its predictions are a row of
// probabilities for each class.
type classTarget struct{ classes int }

// leastProbability keeps the log loss finite when a model rules out the actual class.
const leastProbability = 1e-15

func (c classTarget) scores(probabilities dense.Matrix, y []float64) *Scores {
	confusion := make([][]int, c.classes)
	for class := range confusion {
		confusion[class] = make([]int, c.classes)
	}
	var right, logLoss float64
	for r, predicted := range likelihood.Likeliest(probabilities) {
		actual := int(y[r])
		confusion[actual][predicted]++
		if predicted == actual {
			right++
		}
		logLoss -= math.Log(max(probabilities.At(actual, r), leastProbability))
	}
	n := float64(len(y))
	return &Scores{Rows: len(y), Accuracy: new(Float(right / n)), LogLoss: new(Float(logLoss / n)), Confusion: confusion}
}

func (classTarget) losses(probabilities dense.Matrix, y []float64) []float64 {
	wrong := make([]float64, len(y))
	for r, predicted := range likelihood.Likeliest(probabilities) {
		if predicted != int(y[r]) {
			wrong[r] = 1
		}
	}
	return wrong
}

func (classTarget) pointPredictions(probabilities dense.Matrix) []float64 {
	y := make([]float64, probabilities.Cols)
	for r, class := range likelihood.Likeliest(probabilities) {
		y[r] = float64(class)
	}
	return y
}

func (c classTarget) perfectPredictions(y []float64) dense.Matrix {
	indicators := dense.New(c.classes, len(y))
	for r, class := range y {
		indicators.Set(int(class), r, 1)
	}
	return indicators
}

func (classTarget) firstImpossible(y []float64) int { return slices.Index(y, models.NewLevel) }
