package recipes

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/testenv"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/baseline"
	"basislab/models/fit/internal/fittest"
	"basislab/models/fit/radial"
)

// testdata/peers.py made the expected answers.
func TestRecipesAgreeWithSciPyAndScikitLearn(t *testing.T) {
	peers := testenv.Stored[struct {
		X, New  [][]float64
		Y       []float64
		Answers map[string][]float64
	}](t, "peers.json")
	task := fittest.Regression(dense.FromRows(peers.X...), peers.Y)
	for _, c := range []struct {
		recipe    *fit.Recipe
		settings  fit.Settings
		tolerance float64
	}{
		{radial.RBF, fit.Settings{"width": 0.5, "smoothing": "none"}, 1e-7},
		{radial.Spline, fit.Settings{"smoothing": "none"}, 1e-7},
		{radial.NearestNeighbours, fit.Settings{"k": 4}, 1e-7},
		{baseline.Linear, nil, 1e-7},
		{radial.GaussianProcess, nil, 1e-3}, // two optimisers stop near the same length scales
	} {
		got := fittest.Predict(fittest.MustFit(t, c.recipe, task, c.settings).Model, dense.FromRows(peers.New...))
		want := peers.Answers[c.recipe.Name]
		if !floats.EqualApprox(got, want, c.tolerance) {
			t.Errorf("%s gives %v, want %v", c.recipe.Name, got, want)
		}
	}
}
