package dense

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func randomMatrix(rng *rand.Rand, rows, cols int) Matrix {
	m := New(rows, cols)
	for i := range m.Data {
		m.Data[i] = rng.NormFloat64()
	}
	return m
}

func TestCholeskyMatchesGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{1, 2, 4, 5, 8, 13, 37, 150} {
		root := randomMatrix(rng, n, n+2)
		a := New(n, n)
		a.AddDots(1, root, root)
		shift := make([]float64, n)
		shifted := mat.NewSymDense(n, a.Clone().Data)
		for i := range shift {
			shift[i] = rng.Float64()
			shifted.SetSym(i, i, a.At(i, i)+shift[i])
		}
		var inverse mat.Dense
		if err := inverse.Inverse(shifted); err != nil {
			t.Fatal(err)
		}
		logDet, _ := mat.LogDet(shifted)
		diagonal := make([]float64, n)
		for i := range diagonal {
			diagonal[i] = inverse.At(i, i)
		}

		var factor Cholesky
		if !factor.Factor(a, shift) {
			t.Fatalf("n = %d: no factor", n)
		}
		check := func(name string, got, want []float64) {
			if !floats.EqualApprox(got, want, 1e-10) {
				t.Errorf("n = %d: %s is %v, want %v", n, name, got, want)
			}
		}
		check("the inverse", factor.Inverse().Data, inverse.RawMatrix().Data)
		check("its diagonal", factor.InverseDiagonal(), diagonal)
		check("ln det", []float64{factor.LogDet()}, []float64{logDet})

		solved := Identity(n).Row(n - 1)
		factor.Solve(solved)
		check("the solution", solved, inverse.RawRowView(n-1))

		whitened := root.Clone()
		factor.Whiten(whitened)
		first := mat.NewVecDense(n, root.Col(0))
		check("a whitened column's square", whitened.ColumnSquares()[:1], []float64{mat.Inner(first, &inverse, first)})
	}
}

func TestCholeskyRefusesWhatIsNotPositiveDefinite(t *testing.T) {
	for _, corner := range []float64{3, math.NaN(), math.Inf(1)} {
		if new(Cholesky).Factor(From(2, 2, []float64{1, 2, 2, corner}), nil) {
			t.Errorf("factored a matrix with %v in its corner", corner)
		}
	}
}
