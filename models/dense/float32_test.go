package dense

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func normalMatrix(rows, cols int) Matrix {
	rng := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	m := New(rows, cols)
	for i := range m.Data {
		m.Data[i] = rng.NormFloat64()
	}
	return m
}

func TestGoroutinesSharePackedFactorsAndWriteToViews(t *testing.T) {
	const rows, depth, cols, views = 25, 40, 37, 3
	a := normalMatrix(rows, depth+2).ColRange(1, depth+1)
	b := normalMatrix(depth, cols+2).ColRange(1, cols+1)
	left := Pack(a)
	var right PackedColumns
	right.Pack(b)
	got := normalMatrix(rows, views*cols)
	want := got.Clone()
	var group sync.WaitGroup
	for from := 0; from < got.Cols; from += cols {
		want.ColRange(from, from+cols).AddProduct(1, a, b)
		group.Go(func() { got.ColRange(from, from+cols).AddPackedProduct(left, &right) })
	}
	group.Wait()
	if !floats.EqualApprox(got.Data, want.Data, 1e-5) {
		t.Error("the packed product differs from the plain one")
	}
}

// The sizes of a block of GPT-2.
const benchmarkWidth, benchmarkUnits = 768, 3072

func reportSpeed(b *testing.B, multiplications int) {
	b.ReportMetric(2*float64(multiplications)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

// BenchmarkPanelsByOneRightFactor includes the packing of each panel.
func BenchmarkPanelsByOneRightFactor(b *testing.B) {
	const cols = 10_000
	weights := normalMatrix(benchmarkUnits, benchmarkWidth)
	var right PackedColumns
	right.Pack(normalMatrix(benchmarkWidth, cols))
	for _, height := range []int{PanelRows / 2, PanelRows} {
		b.Run(fmt.Sprint(height), func(b *testing.B) {
			product := New(height, cols)
			for b.Loop() {
				for from := 0; from < benchmarkUnits; from += height {
					product.AddPackedProduct(Pack(weights.RowRange(from, from+height)), &right)
				}
			}
			reportSpeed(b, benchmarkUnits*benchmarkWidth*cols)
		})
	}
}

// BenchmarkOneLeftFactorByManyRight includes the packing of each right factor.
func BenchmarkOneLeftFactorByManyRight(b *testing.B) {
	const cols = 256
	left := Pack(normalMatrix(benchmarkWidth, benchmarkUnits))
	activations := normalMatrix(benchmarkUnits, cols)
	product := New(benchmarkWidth, cols)
	var right PackedColumns
	for b.Loop() {
		right.Pack(activations)
		product.AddPackedProduct(left, &right)
	}
	reportSpeed(b, benchmarkWidth*benchmarkUnits*cols)
}
