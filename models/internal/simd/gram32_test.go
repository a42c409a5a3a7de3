package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestAFloat32GramIsWithinItsBound(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for range 100 {
			checkFloat32Gram(t, rng, 1+rng.IntN(50), 1+rng.IntN(264))
		}
	})
}

func checkFloat32Gram(t *testing.T, rng *rand.Rand, rows, cols int) {
	t.Helper()
	a := padded(rng, rows, cols)
	got := padded(rng, rows, rows)
	want := got
	want.Data = slices.Clone(got.Data)
	AddGramFloat32(got, a)
	AddGram(want, a)

	length := func(i int) float64 { return floats.Norm(a.Data[i*a.Stride:][:cols], 2) }
	for cell, v := range got.Data {
		i, j := cell/got.Stride, cell%got.Stride
		if j >= rows && !math.IsNaN(v) {
			t.Fatalf("%d×%d: the padding at (%d,%d) was overwritten", rows, cols, i, j)
		}
		if j <= i && !(math.Abs(v-want.Data[cell]) <= GramFloat32Error*length(i)*length(j)) {
			t.Fatalf("%d×%d: cell (%d,%d) is %v, want %v", rows, cols, i, j, v, want.Data[cell])
		}
	}
}
