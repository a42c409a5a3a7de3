package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas/blas64"
)

// onBothPaths runs a check with the portable code, then with the assembly.
func onBothPaths(t *testing.T, check func(*testing.T, *rand.Rand)) {
	available := accelerated
	defer func() { accelerated = available }()
	for _, path := range slices.Compact([]bool{false, available}) {
		accelerated = path
		t.Run(InstructionSet(), func(t *testing.T) { check(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// padded returns a random matrix with NaN after each row, which shows stray reads and writes.
func padded(rng *rand.Rand, rows, cols int) blas64.General {
	const padding = 5
	m := blas64.General{Rows: rows, Cols: cols, Stride: cols + padding, Data: make([]float64, rows*(cols+padding))}
	for i := range m.Data {
		m.Data[i] = math.NaN()
		if i%m.Stride < cols {
			m.Data[i] = rng.NormFloat64()
		}
	}
	return m
}

func at(m blas64.General, i, j int) float64 { return m.Data[i*m.Stride+j] }

func agree(got, want float64) bool {
	return math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= 1e-12*(1+math.Abs(want))
}
