package experiments

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

func wantFigure(t *testing.T, name string, got *Float, want float64) {
	t.Helper()
	if !(math.Abs(float64(*got)-want) <= 1e-14) {
		t.Errorf("%s is %v, want %v", name, *got, want)
	}
}

// The residuals are 1, 0, −2 and 1, and the target's variance is 5.
func TestNumbersAreScoredAsByHand(t *testing.T) {
	y := []float64{1, 3, 5, 7}
	predictions := dense.FromRows([]float64{2, 3, 3, 8})
	s := numberTarget{}.scores(predictions, y)
	wantFigure(t, "MSE", s.MSE, 1.5)
	wantFigure(t, "RMSE", s.RMSE, math.Sqrt(1.5))
	wantFigure(t, "SMSE", s.SMSE, 0.3)
	wantFigure(t, "R²", s.R2, 0.7)
	wantFigure(t, "the worst error", s.Worst, 2)
	wantFigure(t, "the error", new(s.Error()), 0.3)
	losses := numberTarget{}.losses(predictions, y)
	if !slices.Equal(losses, []float64{1, 0, 4, 1}) {
		t.Errorf("the losses are %v", losses)
	}
}

// The likeliest classes are 0, 1, 2 and 2, and the last row's own class has probability 0.
func TestClassesAreScoredAsByHand(t *testing.T) {
	y := []float64{0, 1, 2, 0}
	probabilities := dense.FromRows(
		[]float64{0.5, 0.1, 0.2, 0},
		[]float64{0.3, 0.8, 0.2, 0.4},
		[]float64{0.2, 0.1, 0.6, 0.6},
	)
	kind := classTarget{classes: 3}
	s := kind.scores(probabilities, y)
	wantFigure(t, "the accuracy", s.Accuracy, 0.75)
	wantFigure(t, "the error", new(s.Error()), 0.25)
	wantFigure(t, "the log loss", s.LogLoss, -math.Log(0.5*0.8*0.6*1e-15)/4)
	if !slices.EqualFunc(s.Confusion, [][]int{{1, 0, 1}, {0, 1, 0}, {0, 0, 1}}, slices.Equal) {
		t.Errorf("the confusion is %v", s.Confusion)
	}
	losses := kind.losses(probabilities, y)
	if !slices.Equal(losses, []float64{0, 0, 0, 1}) {
		t.Errorf("the losses are %v", losses)
	}
}

func TestPerfectPredictionsLoseNothing(t *testing.T) {
	y := []float64{2, 0, 1, 1}
	for _, kind := range []targetKind{numberTarget{}, classTarget{classes: 3}} {
		perfect := kind.perfectPredictions(y)
		if kind.scores(perfect, y).Error() != 0 || floats.Max(kind.losses(perfect, y)) != 0 {
			t.Errorf("%T finds fault with %v", kind, perfect)
		}
		if !slices.Equal(kind.pointPredictions(perfect), y) || kind.firstImpossible(y) >= 0 {
			t.Errorf("%T does not get %v back", kind, y)
		}
	}
}
