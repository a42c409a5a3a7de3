package experiments

import (
	"context"
	"math"
	"slices"

	"basislab/experiments/classify"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
)

// classTarget is a classification's target. Its raw value is the index of a class, and its predictions are a row of
// probabilities for each class.
type classTarget struct{ classes int }

// leastProbability keeps the log loss finite when a model rules out the actual class.
const leastProbability = 1e-15

func (c classTarget) scores(probabilities dense.Matrix, y []float64) *Scores {
	confusion := classify.NewConfusion(c.classes)
	var logLoss float64
	for r, predicted := range likelihood.Likeliest(probabilities) {
		actual := int(y[r])
		confusion[actual][predicted]++
		logLoss -= math.Log(max(probabilities.At(actual, r), leastProbability))
	}
	s := &Scores{Rows: len(y), LogLoss: new(Float(logLoss / float64(len(y)))), Confusion: confusion}
	s.deriveFromConfusion()
	auc := classify.AUC(probabilities, y)
	if !math.IsNaN(auc) {
		s.AUC = new(Float(auc))
	}
	return s
}

func (s *Scores) deriveFromConfusion() {
	confusion := classify.Confusion(s.Confusion)
	s.Accuracy = new(Float(confusion.Accuracy()))
	s.Commonest = new(Float(confusion.CommonestShare()))
	s.Recall = Cast[Float](confusion.Recall())
	s.BalancedAccuracy = new(Float(confusion.BalancedAccuracy()))
}

// WithClassScores returns the scores with all that follows from their confusion matrix. A run of the first release stored
// only the matrix and the accuracy. Scores that lack nothing, or are nil, are returned as they are.
func (s *Scores) WithClassScores() *Scores {
	if s == nil || s.Confusion == nil || s.Recall != nil {
		return s
	}
	completed := *s
	completed.deriveFromConfusion()
	return &completed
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

// guessingAUC is that of giving every row the same probabilities.
const guessingAUC = 0.5

// markAsGuessing takes the scores of the class shares. They rank no row above another within a fold, but pooled over folds
// they would seem to rank backwards: a fold that has more of a class leaves less of it to train on.
func (s *Scores) markAsGuessing() {
	if s != nil && s.AUC != nil {
		s.AUC = new(Float(guessingAUC))
	}
}

// ClassReport is what the plots need of a classifier's probabilities on all the rows behind [Metrics.Headline].
// It holds only totals, so any reader may see it, and its size does not grow with the table's.
type ClassReport struct {
	// Calibration is of the probability of the model's Event or, for more than two classes, of the likeliest class.
	Calibration []classify.Bin `json:"calibration"`
	// Cutoffs is nil for more than two classes.
	Cutoffs []classify.Cutoff `json:"cutoffs,omitempty"`
}

// judgeClasses takes a row of probabilities for each class. Only two classes have an event.
func judgeClasses(probabilities dense.Matrix, y []float64, event int) *ClassReport {
	forecasts := classify.NewHistogram()
	if probabilities.Rows > 2 {
		for r, class := range likelihood.Likeliest(probabilities) {
			forecasts.Add(probabilities.At(class, r), class == int(y[r]))
		}
		return &ClassReport{Calibration: forecasts.Bins()}
	}
	for r, probability := range probabilities.Row(event) {
		forecasts.Add(probability, event == int(y[r]))
	}
	return &ClassReport{Calibration: forecasts.Bins(), Cutoffs: forecasts.Cutoffs()}
}

// classReport judges a model on the tested rows, or on the training rows if there are none.
func (p *problem) classReport(ctx context.Context, m *models.Model, t tested) *ClassReport {
	if !m.Classifies() || !p.hasTarget() {
		return nil
	}
	if t.trials == nil {
		t.rows = p.train
		t.predictions = p.onTrainingRows(m).Predict(ctx, p.table(0))
	}
	return judgeClasses(t.predictions, dense.Pick(p.y, t.rows), slices.Index(m.Target.Levels, m.Event))
}

// nameEvent tells a model of two classes which is the rarer in its training rows, unless it knows.
func (p *problem) nameEvent(m *models.Model) {
	if !m.HasTwoClasses() || slices.Contains(m.Target.Levels, m.Event) || !p.hasTarget() {
		return
	}
	counts := make([]int, len(m.Target.Levels))
	for _, r := range p.train {
		counts[int(p.y[r])]++
	}
	m.Event = m.Target.Levels[classify.Rarer(counts)]
}
