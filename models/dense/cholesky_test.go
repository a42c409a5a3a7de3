package dense

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestCholeskyMatchesGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{1, 2, 4, 5, 8, 13, 37} {
		root, a, shift := New(n, n+2), New(n, n), make([]float64, n)
		for i := range root.Data {
			root.Data[i] = rng.NormFloat64()
		}
		a.AddDots(1, root, root)
		shifted := mat.NewSymDense(n, a.Clone().Data)
		for i := range shift {
			shift[i] = rng.Float64()
			shifted.SetSym(i, i, a.At(i, i)+shift[i])
		}
		var got Cholesky
		var want mat.Dense
		if err := want.Inverse(shifted); err != nil || !got.Factor(a, shift) {
			t.Fatalf("n = %d: no factor (%v)", n, err)
		}
		solved := Identity(n).Row(n - 1)
		got.Solve(solved)
		logDet, _ := mat.LogDet(shifted)
		if !floats.EqualApprox(got.Inverse().Data, want.RawMatrix().Data, 1e-10) ||
			!floats.EqualApprox(solved, want.RawRowView(n-1), 1e-10) ||
			math.Abs(got.InverseDiagonal()[n/2]-want.At(n/2, n/2)) > 1e-10 ||
			math.Abs(got.LogDet()-logDet) > 1e-10 {
			t.Errorf("n = %d: the factor disagrees with gonum", n)
		}
	}
}

func TestCholeskyRefusesWhatIsNotPositiveDefinite(t *testing.T) {
	for _, corner := range []float64{3, math.NaN(), math.Inf(1)} {
		if new(Cholesky).Factor(From(2, 2, []float64{1, 2, 2, corner}), nil) {
			t.Errorf("factored a matrix with %v in its corner", corner)
		}
	}
}
