package regions

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/testenv"
	"basislab/models/dense"
)

// The cases were computed at 50 digits.
func TestSplitsMatchTheReferenceValues(t *testing.T) {
	groups := testenv.Stored[map[string][]struct {
		Inputs struct {
			Left, Right, T    []float64
			X, Class1, Class2 [][]float64
			Total             int `json:"n_total"`
		}
		Outputs struct {
			W       []float64
			W0, P   float64
			Entropy float64 `json:"entropy_gain"`
			Squares float64 `json:"delta_ssr"`
			Side    []int   `json:"max_side"`
		}
	}](t, "splits.json")
	columns := func(points [][]float64) dense.Matrix { return dense.FromRows(points...).Transposed() }
	for _, c := range groups["classification_split"] {
		if gain, p := ClassGain(c.Inputs.Left, c.Inputs.Right, c.Inputs.Total); !floats.EqualApprox([]float64{gain, p}, []float64{c.Outputs.Entropy, c.Outputs.P}, 1e-11) {
			t.Errorf("%v gives %v and p = %v", c.Inputs.Left, gain, p)
		}
	}
	c := groups["fisher_split"][0]
	if w, theta := Fisher(columns(c.Inputs.Class1), columns(c.Inputs.Class2)); !floats.EqualApprox(append(w, theta), append(c.Outputs.W, c.Outputs.W0), 1e-8) { // its ridge is 1e-9
		t.Errorf("the plane is %v, %v", w, theta)
	}
	c = groups["regression_split"][0]
	if s := ByAnchors(columns(c.Inputs.X), dense.FromRows(c.Inputs.T), dense.Indices(len(c.Inputs.T)), 1); !slices.Equal(s.Sides[0], c.Outputs.Side) || !floats.EqualApprox([]float64{s.Gain}, []float64{c.Outputs.Squares}, 1e-12) {
		t.Errorf("the split is %+v", s)
	}
}

func TestClassesSplitOnlyWhereTheTestPasses(t *testing.T) {
	x := dense.FromRows([]float64{0, 1, 2, 3, 4, 5, 6, 7})
	apart := ByClasses(x, dense.FromRows([]float64{1, 1, 1, 1, 0, 0, 0, 0}, []float64{0, 0, 0, 0, 1, 1, 1, 1}), dense.Indices(8), 2, 0.05)
	mixed := ByClasses(x, dense.FromRows([]float64{1, 0, 1, 0, 1, 0, 1, 0}, []float64{0, 1, 0, 1, 0, 1, 0, 1}), dense.Indices(8), 2, 0.05)
	if !floats.EqualApprox([]float64{-apart.Theta / apart.W[0]}, []float64{3.5}, 1e-9) || mixed.Gain != 0 {
		t.Errorf("got %+v and %+v", apart, mixed)
	}
}
