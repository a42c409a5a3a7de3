package simd

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas/blas64"
)

// RoughError bounds how far [AddRoughGram] moves a Gram matrix, as a share of its diagonal.
const RoughError = 1e-6

var singles = sync.Pool{New: func() any { return new([]float32) }}

// AddRoughGram is [AddGram] in single precision, and twice as fast. a should have a few hundred columns at most.
func AddRoughGram(c, a blas64.General) {
	if !accelerated || !multipliable(a.Rows == c.Rows && c.Rows == c.Cols, a, c) {
		AddGram(c, a)
		return
	}
	buffer, n := singles.Get().(*[]float32), (a.Cols+7)&^7
	defer singles.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], (a.Rows+3)*n)[:(a.Rows+3)*n]
	rows := *buffer // zeros fill the last group of each row, and the last tiles
	for i := range a.Rows {
		clear(rows[(i+1)*n-8 : (i+1)*n])
		narrow(a.Cols, &rows[i*n], &a.Data[i*a.Stride])
	}
	clear(rows[a.Rows*n:])
	const width = 20 // rows that stay in the first-level cache
	for from := 0; from < c.Cols; from += width {
		for i := from; i < c.Rows; i += 3 {
			for j := from; j < min(i+3, from+width, c.Cols); j += 4 {
				if i+3 <= c.Rows && j+4 <= c.Cols {
					single3x4(n, &rows[i*n], &rows[j*n], &c.Data[i*c.Stride+j], c.Stride)
					continue
				}
				var tile [12]float64
				single3x4(n, &rows[i*n], &rows[j*n], &tile[0], 4)
				for at, v := range tile {
					if row, col := i+at/4, j+at%4; row < c.Rows && col < c.Cols {
						c.Data[row*c.Stride+col] += v
					}
				}
			}
		}
	}
}
