package regions

import (
	"math"
	"slices"
	"testing"

	"basislab/internal/testenv"
	"basislab/models/dense"
)

// referenceCase was computed at 50 digits. Each group of cases uses some of the fields.
type referenceCase struct {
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
}

func referenceCases(t *testing.T, group string) []referenceCase {
	t.Helper()
	cases := testenv.Stored[map[string][]referenceCase](t, "splits.json")[group]
	if len(cases) == 0 {
		t.Fatalf("the group %s has no cases", group)
	}
	return cases
}

func asColumns(points [][]float64) dense.Matrix { return dense.FromRows(points...).Transposed() }

func TestASplitByAnchorsMatchesTheReferenceValues(t *testing.T) {
	c := referenceCases(t, "regression_split")[0]
	split := ByAnchors(asColumns(c.Inputs.X), dense.FromRows(c.Inputs.T), dense.Indices(len(c.Inputs.T)), 1)
	if !slices.Equal(split.Sides[0], c.Outputs.Side) || math.Abs(split.Gain-c.Outputs.Squares) > 1e-12 {
		t.Errorf("the split is %+v", split)
	}
}
