package experiments

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/table"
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

func targetKindOf(target models.Variable) targetKind {
	if target.Type == table.Category {
		return classTarget{classes: len(target.Levels)}
	}
	return numberTarget{}
}

const (
	// maxClasses bounds the work of a fit, which grows with rows × units × classes.
	maxClasses = 200
	// A target with more than fewClasses values, and under leastRowsPerClass rows for each, is taken for names or free text.
	fewClasses        = 20
	leastRowsPerClass = 2
)

// readTarget reads the target as the type that the user chose, or else as what its values suggest.
func (p *problem) readTarget(column *table.Column, chosen table.Type, link fit.LinkChoice) error {
	name := message.Quote(column.Name)
	as := cmp.Or(chosen, column.Type)
	if chosen == "" && link == "" && as == table.Number {
		as = p.typeOfNumbers(column)
	}
	if as == table.Category && link != "" && link != fit.Identity {
		return message.Errorf("the target %s holds classes, and only a number can have the link %s", name, link)
	}
	if as == table.Date {
		return message.Errorf("the target %s holds dates; it must hold numbers or classes", name)
	}
	var err error
	p.target, p.y, err = p.read(column, as)
	if err != nil {
		return err
	}
	classes := len(p.target.Levels)
	tooFewRows := classes > fewClasses && leastRowsPerClass*classes > len(p.y)
	switch {
	case !slices.ContainsFunc(p.y, func(v float64) bool { return !math.IsNaN(v) }):
		return message.Errorf("the target %s has no values", name)
	case !dense.Varies(p.y):
		return message.Errorf("the target %s never varies, so there is nothing to learn", name)
	case classes > maxClasses || tooFewRows:
		return message.Errorf("the target %s has %d different values in %d rows: "+
			"too many for classes, and they are not all numbers", name, classes, len(p.y))
	}
	return nil
}

// mostCodes is how many small whole numbers could well be codes for classes, such as the points of a rating scale.
const mostCodes = 10

// typeOfNumbers takes a target of 0 and 1 for two classes. Any other is a number, with a note if it could be codes.
func (p *problem) typeOfNumbers(column *table.Column) table.Type {
	values, err := column.Values(table.Number)
	if err != nil {
		return table.Number
	}
	seen := map[float64]bool{}
	for _, v := range values {
		if math.IsNaN(v) {
			continue
		}
		seen[v] = true
		if v != math.Trunc(v) || math.Abs(v) > mostCodes || len(seen) > mostCodes {
			return table.Number
		}
	}
	name := message.Quote(column.Name)
	if len(seen) == 2 && seen[0] && seen[1] {
		p.note("The target %s holds only 0 and 1, so it is taken for two classes. To fit an amount, make it a number.", name)
		return table.Category
	}
	p.fewIntegers = len(seen) > 1 && len(values) >= leastRowsPerClass*len(seen)
	if p.fewIntegers {
		p.note("The target %s holds only %d different whole numbers, and is fitted as an amount. "+
			"If they are codes for classes, make it a category.", name, len(seen))
	}
	return table.Number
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
