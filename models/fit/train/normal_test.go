package train

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models/dense"
)

func TestEveryWayToFormTheEquationsAgreesWithQR(t *testing.T) {
	const ridge = 2
	p, _ := weighted(regression(3*dense.BlockSize+7, 4, 0.3))
	basis := BasisWithConstant(p.X, p.rootWeights())
	y := p.Y.Clone()
	scaleColumns(y, p.rootWeights())

	want := ridgeByQR(t, p, ridge)
	for name, equations := range map[string]*NormalEquations{
		"at once":          NewNormalEquations(basis, y),
		"on two threads":   NewLargeNormalEquations(parallel.WithThreads(t.Context(), 2), basis, y),
		"by their weights": p.NormalEquations(p.X, p.Y.Clone()),
	} {
		if !equations.SetRidges(append(slices.Repeat([]float64{ridge}, p.Features()), 0)) {
			t.Fatalf("%s, they are singular", name)
		}
		got := equations.Solve().Data
		if !floats.EqualApprox(got, want, 1e-10) {
			t.Errorf("%s, they give %v, want %v", name, got, want)
		}
	}
}
