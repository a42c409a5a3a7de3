package simd

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas/blas64"
)

// GramFloat32Error bounds how far [AddGramFloat32] moves a Gram matrix, as a share of its diagonal.
const GramFloat32Error = 1e-6

const (
	// float32Lanes is how many float32 values a register holds.
	float32Lanes = 8
	// float32PanelWidth is how many rows stay in the first-level cache. It is a whole number of tiles.
	float32PanelWidth = 5 * dotTileCols
)

var float32Buffers = sync.Pool{New: func() any { return new([]float32) }}

// AddGramFloat32 is [AddGram] with the products summed in float32, and twice as fast.
// a should have a few hundred columns at most, or the error outgrows its bound.
func AddGramFloat32(c, a blas64.General) {
	if !accelerated {
		AddGram(c, a)
		return
	}
	if !checkOperands(a.Rows == c.Rows && c.Rows == c.Cols, a, c) {
		return
	}
	buffer := float32Buffers.Get().(*[]float32)
	defer float32Buffers.Put(buffer)
	rows, stride := toFloat32(buffer, a)

	for from := 0; from < c.Cols; from += float32PanelWidth {
		to := min(from+float32PanelWidth, c.Cols)
		for i := from; i < c.Rows; i += dotTileRows {
			left := &rows[i*stride]
			end := min(i+dotTileRows, to)
			for j := from; j < end; j += dotTileCols {
				if i+dotTileRows <= c.Rows && j+dotTileCols <= c.Cols {
					single3x4(stride, left, &rows[j*stride], &c.Data[i*c.Stride+j], c.Stride)
				} else {
					addEdgeTile(&c, rows, stride, i, j)
				}
			}
		}
	}
}

// toFloat32 copies a into the buffer. Zeros fill the last register of each row, and the rows that the last tile lacks.
func toFloat32(buffer *[]float32, a blas64.General) (rows []float32, stride int) {
	stride = RoundUp(a.Cols, float32Lanes)
	size := (a.Rows + dotTileCols - 1) * stride
	rows = slices.Grow((*buffer)[:0], size)[:size]
	*buffer = rows
	for i := range a.Rows {
		end := (i + 1) * stride
		clear(rows[end-float32Lanes : end])
		narrow(a.Cols, &rows[i*stride], &a.Data[i*a.Stride])
	}
	clear(rows[a.Rows*stride:])
	return rows, stride
}

// addEdgeTile adds the part of the tile at (i, j) that lies within c.
func addEdgeTile(c *blas64.General, rows []float32, stride, i, j int) {
	var tile [dotTileRows][dotTileCols]float64
	single3x4(stride, &rows[i*stride], &rows[j*stride], &tile[0][0], dotTileCols)
	for row := range min(dotTileRows, c.Rows-i) {
		for col := range min(dotTileCols, c.Cols-j) {
			c.Data[(i+row)*c.Stride+j+col] += tile[row][col]
		}
	}
}
