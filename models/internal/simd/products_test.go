package simd

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// product is a kernel with its operands, and the terms that it should add to cell (i, j).
type product struct {
	name              string
	rows, cols, depth int
	lowerOnly         bool
	apply             func(c blas64.General)
	term              func(i, j, k int) float64
}

func randomProducts(rng *rand.Rand, rows, cols, depth int) []product {
	a := padded(rng, rows, depth)
	aT := padded(rng, depth, rows)
	b := padded(rng, depth, cols)
	bT := padded(rng, cols, depth)
	return []product{
		{
			name: "a·b", rows: rows, cols: cols, depth: depth,
			apply: func(c blas64.General) { AddProduct(c, -2, blas.NoTrans, a, b) },
			term:  func(i, j, k int) float64 { return -2 * at(a, i, k) * at(b, k, j) },
		},
		{
			name: "aᵀ·b", rows: rows, cols: cols, depth: depth,
			apply: func(c blas64.General) { AddProduct(c, 3, blas.Trans, aT, b) },
			term:  func(i, j, k int) float64 { return 3 * at(aT, k, i) * at(b, k, j) },
		},
		{
			name: "a·bᵀ", rows: rows, cols: cols, depth: depth,
			apply: func(c blas64.General) { AddDots(c, -1, a, bT) },
			term:  func(i, j, k int) float64 { return -at(a, i, k) * at(bT, j, k) },
		},
		{
			name: "a·aᵀ", rows: rows, cols: rows, depth: depth, lowerOnly: true,
			apply: func(c blas64.General) { AddGram(c, a) },
			term:  func(i, j, k int) float64 { return at(a, i, k) * at(a, j, k) },
		},
	}
}

func (p product) check(t *testing.T, rng *rand.Rand) {
	t.Helper()
	got := padded(rng, p.rows, p.cols)
	before := slices.Clone(got.Data)
	p.apply(got)
	for cell, want := range before {
		i, j := cell/got.Stride, cell%got.Stride
		inside := j < p.cols
		if inside && p.lowerOnly && j > i {
			continue
		}
		if inside {
			for k := range p.depth {
				want += p.term(i, j, k)
			}
		}
		if !agree(got.Data[cell], want) {
			t.Fatalf("%s, %d×%d×%d: cell (%d,%d) is %v, want %v", p.name, p.rows, p.cols, p.depth, i, j, got.Data[cell], want)
		}
	}
}

func TestProductsMatchPlainLoops(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range 200 {
			depth := 1 + rng.IntN(19)
			if trial%8 == 0 { // Rows this long take several panels.
				depth = 301
			}
			for _, p := range randomProducts(rng, 1+rng.IntN(14), 1+rng.IntN(27), depth) {
				p.check(t, rng)
			}
		}
	})
}

func BenchmarkGram(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	a := padded(rng, 200, 259)
	a.Cols = 256 // With the padding, rows start on a cache line as the engine's do.
	c := padded(rng, 200, 200)
	for b.Loop() {
		AddGram(c, a)
	}
	b.ReportMetric(200*200*256*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}
