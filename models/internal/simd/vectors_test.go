package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// elementwiseKernels gives each kernel, and what it should make of one element.
var elementwiseKernels = []struct {
	name  string
	apply func(dst, a, x []float64)
	want  func(dst, a, x float64) float64
}{
	{
		name:  "Exp",
		apply: func(dst, _, _ []float64) { Exp(dst, -0.5) },
		want:  func(dst, _, _ float64) float64 { return math.Exp(-dst / 2) },
	},
	{
		name:  "Logistic",
		apply: func(dst, _, _ []float64) { Logistic(dst) },
		want:  func(dst, _, _ float64) float64 { return 1 / (1 + math.Exp(-dst)) },
	},
	{
		name:  "AddScaled",
		apply: func(dst, _, x []float64) { AddScaled(dst, x, 3) },
		want:  func(dst, _, x float64) float64 { return dst + 3*x },
	},
	{
		name:  "AddSquare",
		apply: func(dst, _, x []float64) { AddSquare(dst, x, 2, 1) },
		want:  func(dst, _, x float64) float64 { return dst + 4*(x-1)*(x-1) },
	},
	{
		name:  "MulAffine",
		apply: func(dst, a, x []float64) { MulAffine(dst, a, x, 2, 1) },
		want:  func(_, a, x float64) float64 { return 2 * a * (x - 1) },
	},
}

func TestElementwiseKernelsMatchPlainLoops(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 40 {
			a := padded(rng, 1, n).Data
			x := padded(rng, 1, n).Data
			for _, kernel := range elementwiseKernels {
				got := padded(rng, 1, n+4).Data // The last four must stay as they are.
				want := slices.Clone(got)
				kernel.apply(got[:n], a, x)
				for i := range n {
					want[i] = kernel.want(want[i], a[i], x[i])
				}
				if !slices.EqualFunc(got, want, agree) {
					t.Fatalf("%s: got %v, want %v", kernel.name, got, want)
				}
			}
		}
	})
}

func TestDotMatchesAPlainLoop(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 40 {
			a := padded(rng, 1, n).Data
			b := padded(rng, 1, n).Data
			want := 0.0
			for i := range n {
				want += a[i] * b[i]
			}
			got := Dot(a[:n], b)
			if !agree(got, want) {
				t.Fatalf("%d elements: got %v, want %v", n, got, want)
			}
		}
	})
}

func TestDistancesRoundAsTheirTermsDo(t *testing.T) {
	const inputs = 5
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for cols := 1; cols < 80; cols++ {
			x := padded(rng, inputs, cols)
			centre := padded(rng, 1, inputs).Data[:inputs]
			metric := padded(rng, 1, inputs).Data[:inputs]
			metric[cols%inputs] = 0
			want := make([]float64, cols)
			for j, m := range metric {
				AddSquare(want, x.Data[j*x.Stride:], m, centre[j])
			}
			got := padded(rng, 1, cols).Data
			Distances(got[:cols], x, metric, centre)
			if !slices.Equal(got[:cols], want) || !math.IsNaN(got[cols]) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestExpOverItsWholeRange(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		x := []float64{math.NaN(), math.Inf(-1), math.Inf(1), -800, 800, 0}
		for range 100_000 {
			x = append(x, 320*rng.Float64()-160)
		}
		got := slices.Clone(x)
		Exp(got, 1)
		for i, v := range x {
			want := boundedExp(v)
			if math.IsNaN(got[i]) != math.IsNaN(want) || math.Abs(got[i]-want) > 1e-15*want {
				t.Fatalf("exp(%v) = %v, want %v", v, got[i], want)
			}
		}
	})
}

func BenchmarkExp(b *testing.B) {
	x := make([]float64, 1000)
	for b.Loop() {
		Exp(x, -1)
	}
}
