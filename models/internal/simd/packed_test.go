package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas/blas64"
)

// onEachTile runs a check with the portable code, and with each size of tile that the processor has.
func onEachTile(t *testing.T, check func(*testing.T, *rand.Rand)) {
	available := hasAVX512
	defer func() { hasAVX512 = available }()
	hasAVX512 = false
	onBothPaths(t, check)
	if available {
		hasAVX512 = true
		t.Run("avx512", func(t *testing.T) { check(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func addPacked(c, a, b blas64.General) {
	var left Left
	var right Right
	left.Pack(a)
	right.Pack(b)
	AddPackedProduct(c, &left, &right)
}

func TestAPackedProductMatchesAPlainLoop(t *testing.T) {
	onEachTile(t, func(t *testing.T, rng *rand.Rand) {
		// The factors are reused, so that what an earlier shape left behind would show.
		var left Left
		var right Right
		for _, rows := range []int{PanelRows + 13, 0, 1, 6, 11, 24} {
			for _, depth := range []int{2*packedDepth + 3, 0, 1, 17, packedDepth} {
				for _, cols := range []int{67, 0, 1, 16, 30, 32} {
					a := padded(rng, rows, depth)
					b := padded(rng, depth, cols)
					c := padded(rng, rows, cols)
					before := slices.Clone(c.Data)
					left.Pack(a)
					right.Pack(b)
					AddPackedProduct(c, &left, &right)
					checkPackedProduct(t, c, before, a, b)
				}
			}
		}
	})
}

func checkPackedProduct(t *testing.T, c blas64.General, before []float64, a, b blas64.General) {
	t.Helper()
	const rounding = 1e-6 // of the sum of the terms' magnitudes
	for place, got := range c.Data {
		i := place / c.Stride
		j := place % c.Stride
		if j >= c.Cols {
			if math.Float64bits(got) != math.Float64bits(before[place]) {
				t.Fatalf("%d×%d×%d: the padding of row %d was written", a.Rows, a.Cols, b.Cols, i)
			}
			continue
		}
		want := before[place]
		magnitude := 0.0
		for k := range a.Cols {
			term := at(a, i, k) * at(b, k, j)
			want += term
			magnitude += math.Abs(term)
		}
		if !(math.Abs(got-want) <= rounding*magnitude) {
			t.Fatalf("%d×%d×%d: (%d, %d) is %v, want %v", a.Rows, a.Cols, b.Cols, i, j, got, want)
		}
	}
}

func TestAPackedProductWritesNothingBesideItsView(t *testing.T) {
	// Padding of NaN would hide a stray sum, and a finite one the panels' zeros. Factors of NaN show both.
	onEachTile(t, func(t *testing.T, _ *rand.Rand) {
		const rows, cols, whole = 13, 35, 64
		nans := slices.Repeat([]float64{math.NaN()}, whole)
		c := blas64.General{Rows: rows, Cols: cols, Stride: whole, Data: make([]float64, whole*whole)}
		a := blas64.General{Rows: rows, Cols: 1, Stride: 1, Data: nans}
		b := blas64.General{Rows: 1, Cols: cols, Stride: cols, Data: nans}
		addPacked(c, a, b)
		for place, v := range c.Data {
			if math.IsNaN(v) != (place/whole < rows && place%whole < cols) {
				t.Fatalf("(%d, %d) is %v", place/whole, place%whole, v)
			}
		}
	})
}

func TestBothTilesGiveTheSameBits(t *testing.T) {
	var results [][]float64
	onEachTile(t, func(_ *testing.T, rng *rand.Rand) {
		c := blas64.General{Rows: 20, Cols: 50, Stride: 50, Data: make([]float64, 20*50)}
		addPacked(c, padded(rng, 20, 1000), padded(rng, 1000, 50))
		if accelerated {
			results = append(results, c.Data)
		}
	})
	if len(results) == 2 && !slices.Equal(results[0], results[1]) {
		t.Error("AVX2 and AVX-512 differ")
	}
}

func TestPackingDropsWhatWouldBeSubnormal(t *testing.T) {
	onEachTile(t, func(t *testing.T, _ *rand.Rand) {
		values := []float64{1e-310, -1e-40, 0.9 * leastPacked, 1.1 * leastPacked}
		c := blas64.General{Rows: 4, Cols: 4, Stride: 4, Data: make([]float64, 16)}
		column := blas64.General{Rows: 4, Cols: 1, Stride: 1, Data: values}
		row := blas64.General{Rows: 1, Cols: 4, Stride: 4, Data: values}
		addPacked(c, column, row)
		if !slices.Equal(c.Data[:15], make([]float64, 15)) || c.Data[15] == 0 {
			t.Errorf("got %v", c.Data)
		}
	})
}
