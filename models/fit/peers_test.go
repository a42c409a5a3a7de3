package fit

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// testdata/peers.py made the expected answers.
func TestRecipesAgreeWithSciPyAndScikitLearn(t *testing.T) {
	peers := testenv.Stored[struct {
		X, New  [][]float64
		Y       []float64
		Answers map[string][]float64
	}](t, "peers.json")
	task := curveTask(nil, peers.Y)
	task.Raw, task.Inputs = dense.FromRows(peers.X...), append(task.Inputs, models.Variable{Name: "z", Type: table.Number})
	for _, c := range []struct {
		recipe    *Recipe
		settings  Settings
		tolerance float64
	}{
		{rbf, Settings{"width": 0.5, "smoothing": "none"}, 1e-7}, {spline, Settings{"smoothing": "none"}, 1e-7},
		{knn, Settings{"k": 4}, 1e-7}, {Yardstick, nil, 1e-7},
		{gp, nil, 1e-3}, // two optimisers stop near the same length scales
	} {
		m := mustFit(t, c.recipe, task, c.settings).Model
		if got, want := m.Interpret(m.Scores(dense.FromRows(peers.New...))).Data, peers.Answers[c.recipe.Name]; !floats.EqualApprox(got, want, c.tolerance) {
			t.Errorf("%s gives %v, want %v", c.recipe.Name, got, want)
		}
	}
}

func TestLeastSquaresLeavesRowsOutExactly(t *testing.T) {
	values, y := dense.FromRows([]float64{0, 1, 3, 4, 7}, []float64{1, 0, 2, 0, 1}), dense.FromRows([]float64{1, 2, 2, 5, 4})
	kept := []int{0, 1, 3, 4}
	rest := leastSquares(values.PickCols(kept), y.PickCols(kept), 0.5)
	got, want := leastSquares(values, y, 0.5).leftOut.Data[2:3], []float64{rest.bias[0] + floats.Dot(rest.weights.Data, values.Col(2))}
	if !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSeveralStartsAreAveraged(t *testing.T) {
	task := mixedTask(1, 100, 0)
	one, three := mustFit(t, mlp, task, Settings{"units": 2}).Model.Network, mustFit(t, mlp, task, Settings{"units": 2, "starts": 3}).Model.Network
	first := three.Select([]int{0, 1})
	floats.Scale(3, first.Weights.Data)
	if three.Units() != 6 || !floats.EqualApprox(first.Weights.Data, one.Weights.Data, 1e-12) || floats.Equal(three.Select([]int{2, 3}).Blocks[0].Params, one.Blocks[0].Params) {
		t.Errorf("three starts of two units gave %v", three)
	}
}
