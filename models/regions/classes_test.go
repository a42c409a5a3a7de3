package regions

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

func TestEntropyAndPearsonMatchTheReferenceValues(t *testing.T) {
	for _, c := range referenceCases(t, "classification_split") {
		got := []float64{entropyGain(c.Inputs.Left, c.Inputs.Right, c.Inputs.Total), pearsonTest(c.Inputs.Left, c.Inputs.Right)}
		want := []float64{c.Outputs.Entropy, c.Outputs.P}
		if !floats.EqualApprox(got, want, 1e-11) {
			t.Errorf("%v: the gain and p are %v, want %v", c.Inputs.Left, got, want)
		}
	}
}

func TestTheFisherPlaneMatchesTheReferenceValues(t *testing.T) {
	c := referenceCases(t, "fisher_split")[0]
	w, theta := fisherPlane(asColumns(c.Inputs.Class1), asColumns(c.Inputs.Class2))
	const tolerance = 10 * fisherRidge // The reference has no ridge.
	if !floats.EqualApprox(w, c.Outputs.W, tolerance) || math.Abs(theta-c.Outputs.W0) > tolerance {
		t.Errorf("the plane is %v, %v", w, theta)
	}
}

func TestClassesSplitOnlyWhereTheTestPasses(t *testing.T) {
	x := dense.FromRows([]float64{0, 1, 2, 3, 4, 5, 6, 7})
	apart := dense.FromRows([]float64{1, 1, 1, 1, 0, 0, 0, 0}, []float64{0, 0, 0, 0, 1, 1, 1, 1})
	split := ByClasses(x, apart, dense.Indices(8), 2, 0.05)
	if math.Abs(-split.Theta/split.W[0]-3.5) > 1e-9 {
		t.Errorf("classes that part at 3.5 give %+v", split)
	}
	mixed := dense.FromRows([]float64{1, 0, 1, 0, 1, 0, 1, 0}, []float64{0, 1, 0, 1, 0, 1, 0, 1})
	split = ByClasses(x, mixed, dense.Indices(8), 2, 0.05)
	if split.Gain != 0 {
		t.Errorf("classes that alternate give %+v", split)
	}
}
