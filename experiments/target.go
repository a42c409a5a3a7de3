package experiments

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
)

// targetKind is all that differs between kinds of target when a model is scored. A new kind is a type like [numberTarget],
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

	Commonest        *Float  `json:"commonest_share,omitempty" doc:"The share of these rows that are of their commonest class."`
	Recall           []Float `json:"recall,omitempty" doc:"The share of each class's rows that get it right, or null if it has none."`
	BalancedAccuracy *Float  `json:"balanced_accuracy,omitempty" doc:"The mean recall of the classes that have rows."`
	AUC              *Float  `json:"auc,omitempty" doc:"The area under the ROC curve. For more than two classes, the macro average of one against the rest. Absent if the rows are all of one class."`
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
