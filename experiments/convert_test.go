package experiments_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/models/dense"
	"basislab/models/sphere"
)

func TestAConversionReportsHowFarThePredictionsMove(t *testing.T) {
	fitted, _ := fitCurve(t)
	raw := dense.FromRows(numbersIn(t, curveRows, "time"))
	converted, err := experiments.Convert(t.Context(), fitted.Model, raw, sphere.Conversion{To: "gaussian"}, []int{1, 2, 3})
	if err != nil {
		t.Fatal(err)
	}
	before := predict(t, fitted.Model, curveRows)
	after := predict(t, converted.Model, curveRows)
	rms := floats.Distance(before, after, 2) / math.Sqrt(float64(len(before)))
	largest := floats.Distance(before, after, math.Inf(1))
	got := converted.Report.Measured
	if !floats.EqualApprox([]float64{float64(got.RMS), float64(got.Largest)}, []float64{rms, largest}, 1e-9) {
		t.Errorf("the report has %+v, and the predictions move by %v typically and %v at most", got, rms, largest)
	}
	if got.Largest > converted.Report.Bound {
		t.Errorf("a row moves by %v, beyond the bound of %v", got.Largest, converted.Report.Bound)
	}
}
