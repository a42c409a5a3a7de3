package experiments_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
)

func TestTheScoresAreThoseOfTheSavedModel(t *testing.T) {
	r := run(t, curveRows, experiments.Spec{Target: "signal", Holdout: new(0.0)})
	actual := numbersIn(t, curveRows, "signal")
	rmse := floats.Distance(predict(t, r.Model, curveRows), actual, 2) / math.Sqrt(float64(len(actual)))
	metrics := r.Summary.Metrics
	reported := float64(*metrics.Train.RMSE)
	linear := float64(*metrics.Linear.RMSE)
	if metrics.Test != nil || math.Abs(rmse-reported) > 1e-12 || linear < 3*reported {
		t.Errorf("the RMSE is %v, reported as %v, beside the linear model's %v", rmse, reported, linear)
	}
}

func TestTheRowsLossesAverageToTheirScore(t *testing.T) {
	r, _ := fitCurve(t)
	mean := stat.Mean(r.Losses(r.Detail.Test), nil)
	mse := float64(*r.Summary.Metrics.Test.MSE)
	if math.Abs(mean-mse) > 1e-12 {
		t.Errorf("the mean loss is %v, and the MSE %v", mean, mse)
	}
}
