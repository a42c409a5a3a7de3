package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// onBothPaths runs a check with the portable code, then with the assembly.
func onBothPaths(t *testing.T, check func(*testing.T, *rand.Rand)) {
	available := accelerated
	defer func() { accelerated = available }()
	for _, accelerated = range slices.Compact([]bool{false, available}) {
		t.Run(InstructionSet(), func(t *testing.T) { check(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// padded surrounds each row with NaN, which shows stray reads and writes.
func padded(rng *rand.Rand, rows, cols int) blas64.General {
	m := blas64.General{Rows: rows, Cols: cols, Stride: cols + 5, Data: make([]float64, rows*(cols+5))}
	for i := range m.Data {
		m.Data[i] = math.NaN()
		if i%m.Stride < cols {
			m.Data[i] = rng.NormFloat64()
		}
	}
	return m
}

func agree(got, want float64) bool {
	return math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= 1e-12*(1+math.Abs(want))
}

func TestProductsMatchPlainLoops(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		at := func(m blas64.General, i, j int) float64 { return m.Data[i*m.Stride+j] }
		for range 200 {
			rows, cols, depth := 1+rng.IntN(14), 1+rng.IntN(27), []int{1 + rng.IntN(19), 301}[rng.IntN(8)/7]
			a, aT, b, bT := padded(rng, rows, depth), padded(rng, depth, rows), padded(rng, depth, cols), padded(rng, cols, depth)
			for _, c := range []struct {
				name  string
				cols  int
				apply func(blas64.General)
				term  func(i, j, k int) float64
			}{
				{"a·b", cols, func(c blas64.General) { AddProduct(c, -2, blas.NoTrans, a, b) }, func(i, j, k int) float64 { return -2 * at(a, i, k) * at(b, k, j) }},
				{"aᵀ·b", cols, func(c blas64.General) { AddProduct(c, 3, blas.Trans, aT, b) }, func(i, j, k int) float64 { return 3 * at(aT, k, i) * at(b, k, j) }},
				{"a·bᵀ", cols, func(c blas64.General) { AddDots(c, -1, a, bT) }, func(i, j, k int) float64 { return -at(a, i, k) * at(bT, j, k) }},
				{"gram", rows, func(c blas64.General) { AddGram(c, a) }, func(i, j, k int) float64 { return at(a, i, k) * at(a, j, k) }},
			} {
				got := padded(rng, rows, c.cols)
				before := slices.Clone(got.Data)
				c.apply(got)
				for cell, want := range before {
					i, j := cell/got.Stride, cell%got.Stride
					if c.name == "gram" && i < j && j < c.cols {
						continue
					}
					for k := 0; k < depth && j < c.cols; k++ {
						want += c.term(i, j, k)
					}
					if !agree(got.Data[cell], want) {
						t.Fatalf("%s, %d×%d×%d: cell (%d,%d) is %v, want %v", c.name, rows, c.cols, depth, i, j, got.Data[cell], want)
					}
				}
			}
		}
	})
}

func TestVectorKernelsMatchPlainLoops(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 40 {
			a, x := padded(rng, 1, n).Data, padded(rng, 1, n).Data
			for name, c := range map[string]struct {
				apply func(dst []float64)
				want  func(dst float64, i int) float64
			}{
				"Exp":       {func(d []float64) { Exp(d, -0.5) }, func(d float64, _ int) float64 { return math.Exp(-d / 2) }},
				"Logistic":  {Logistic, func(d float64, _ int) float64 { return 1 / (1 + math.Exp(-d)) }},
				"AddScaled": {func(d []float64) { AddScaled(d, x, 3) }, func(d float64, i int) float64 { return d + 3*x[i] }},
				"AddSquare": {func(d []float64) { AddSquare(d, x, 2, 1) }, func(d float64, i int) float64 { return d + 4*(x[i]-1)*(x[i]-1) }},
				"MulAffine": {func(d []float64) { MulAffine(d, a, x, 2, 1) }, func(_ float64, i int) float64 { return 2 * a[i] * (x[i] - 1) }},
			} {
				got := padded(rng, 1, n+4).Data
				want := slices.Clone(got)
				c.apply(got[:n])
				for i := range n {
					want[i] = c.want(want[i], i)
				}
				if !slices.EqualFunc(got, want, agree) {
					t.Fatalf("%s: got %v, want %v", name, got, want)
				}
			}
			want := 0.0
			for i := range n {
				want += a[i] * x[i]
			}
			if got := Dot(a[:n], x); !agree(got, want) {
				t.Fatalf("Dot of %d: got %v, want %v", n, got, want)
			}
		}
	})
}

func TestDistancesRoundAsTheirTermsDo(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for cols := 1; cols < 80; cols++ {
			x, metric, centre := padded(rng, 5, cols), padded(rng, 1, 5).Data[:5], padded(rng, 1, 5).Data[:5]
			got, want := padded(rng, 1, cols).Data, make([]float64, cols)
			metric[cols%5] = 0
			for j, m := range metric {
				AddSquare(want, x.Data[j*x.Stride:], m, centre[j])
			}
			if Distances(got[:cols], x, metric, centre); !slices.Equal(got[:cols], want) || !math.IsNaN(got[cols]) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestARoughGramIsWithinItsBound(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for range 100 {
			rows := 1 + rng.IntN(50)
			a, got := padded(rng, rows, 1+rng.IntN(264)), padded(rng, rows, rows)
			want := got
			want.Data = slices.Clone(got.Data)
			AddRoughGram(got, a)
			AddGram(want, a)
			length := func(i int) float64 { return math.Sqrt(Dot(a.Data[i*a.Stride:][:a.Cols], a.Data[i*a.Stride:])) }
			for cell, v := range got.Data {
				i, j := cell/got.Stride, cell%got.Stride
				if j >= rows && !math.IsNaN(v) || j <= i && !(math.Abs(v-want.Data[cell]) <= RoughError*length(i)*length(j)) {
					t.Fatalf("%d×%d: cell (%d,%d) is %v, want %v", rows, a.Cols, i, j, v, want.Data[cell])
				}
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
			if want := boundedExp(v); math.IsNaN(got[i]) != math.IsNaN(want) || math.Abs(got[i]-want) > 1e-15*want {
				t.Fatalf("exp(%v) = %v, want %v", v, got[i], want)
			}
		}
	})
}

func BenchmarkGram(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	a, c := padded(rng, 200, 259), padded(rng, 200, 200)
	a.Cols = 256 // with the padding, rows start on a cache line as the engine's do
	for b.Loop() {
		AddGram(c, a)
	}
	b.ReportMetric(200*200*256*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

func BenchmarkExp(b *testing.B) {
	x := make([]float64, 1000)
	for b.Loop() {
		Exp(x, -1)
	}
}
