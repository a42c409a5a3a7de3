package simd

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// The sizes of the kernels' tiles, whose sums stay in registers. The program in gen has the same.
const (
	// ProductColumns is how many columns [AddProduct] takes at once. Those that are left over are slower.
	ProductColumns = 8
	productRows    = 4

	dotTileRows = 3
	dotTileCols = 4
)

// RoundUp returns the least multiple of step that is at least n.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }

// AddProduct sets c ← c + alpha·op(a)·b, where op transposes if tA says so.
func AddProduct(c blas64.General, alpha float64, tA blas.Transpose, a, b blas64.General) {
	// op(a) is rows × depth, and its element (i, k) is a.Data[i*aRow+k*aCol].
	rows, depth := a.Rows, a.Cols
	aRow, aCol := a.Stride, 1
	if tA == blas.Trans {
		rows, depth = depth, rows
		aRow, aCol = aCol, aRow
	}
	if !checkOperands(rows == c.Rows && depth == b.Rows && b.Cols == c.Cols, a, b, c) {
		return
	}
	if !accelerated {
		blas64.Gemm(tA, blas.NoTrans, alpha, a, b, 1, c)
		return
	}

	panels := c.Cols / ProductColumns
	if panels > 0 {
		i := 0
		for ; i+productRows <= rows; i += productRows {
			product4(panels, depth, alpha, &a.Data[i*aRow], aRow, aCol, &b.Data[0], b.Stride, &c.Data[i*c.Stride], c.Stride)
		}
		for ; i < rows; i++ {
			product1(panels, depth, alpha, &a.Data[i*aRow], aRow, aCol, &b.Data[0], b.Stride, &c.Data[i*c.Stride], c.Stride)
		}
	}

	// The last columns round as the kernel does, so a row alone predicts as it does in a batch.
	for j := panels * ProductColumns; j < c.Cols; j++ {
		for i := range rows {
			sum := 0.0
			for k := range depth {
				sum = math.FMA(a.Data[i*aRow+k*aCol], b.Data[k*b.Stride+j], sum)
			}
			c.Data[i*c.Stride+j] = math.FMA(sum, alpha, c.Data[i*c.Stride+j])
		}
	}
}

// AddDots sets c ← c + alpha·a·bᵀ.
func AddDots(c blas64.General, alpha float64, a, b blas64.General) {
	if !checkOperands(a.Rows == c.Rows && b.Rows == c.Cols && a.Cols == b.Cols, a, b, c) {
		return
	}
	if !accelerated {
		blas64.Gemm(blas.NoTrans, blas.Trans, alpha, a, b, 1, c)
		return
	}
	width := dotPanelWidth(a.Cols)
	for from := 0; from < c.Cols; from += width {
		to := min(from+width, c.Cols)
		for i := 0; i < c.Rows; {
			i += addDotStrip(&c, alpha, &a, &b, i, from, to)
		}
	}
}

// AddGram sets the lower triangle of c ← c + a·aᵀ. It may write anything above
// the diagonal.
func AddGram(c, a blas64.General) {
	if !checkOperands(a.Rows == c.Rows && c.Rows == c.Cols, a, c) {
		return
	}
	if !accelerated {
		blas64.Syrk(blas.NoTrans, 1, a, 1, blas64.Symmetric{Uplo: blas.Lower, N: c.Rows, Stride: c.Stride, Data: c.Data})
		return
	}
	width := dotPanelWidth(a.Cols)
	for from := 0; from < c.Cols; from += width {
		to := min(from+width, c.Cols)
		for i := from; i < c.Rows; {
			pastDiagonal := i + stripHeight(c.Rows-i)
			i += addDotStrip(&c, 1, &a, &a, i, from, min(pastDiagonal, to))
		}
	}
}

// dotPanelWidth is how many rows of b, of the given length, stay in the first-level cache while
// all of a runs past them. It is a whole number of tiles, and at least two.
func dotPanelWidth(length int) int {
	const cacheElements = 2400
	tiles := cacheElements / length / dotTileCols
	return max(tiles, 2) * dotTileCols
}

// stripHeight is how many rows the next strip of tiles takes, of those that are left.
func stripHeight(rowsLeft int) int {
	if rowsLeft >= dotTileRows {
		return dotTileRows
	}
	return 1
}

// addDotStrip adds alpha·a·bᵀ to the strip of c that starts at row i, over columns [from, to),
// and returns the strip's height. Its last tile may reach beyond to.
func addDotStrip(c *blas64.General, alpha float64, a, b *blas64.General, i, from, to int) int {
	height := stripHeight(c.Rows - i)
	left := &a.Data[i*a.Stride]
	j := from
	for ; j < to && j+dotTileCols <= c.Cols; j += dotTileCols {
		if height == dotTileRows {
			dot3x4(a.Cols, alpha, left, a.Stride, &b.Data[j*b.Stride], b.Stride, &c.Data[i*c.Stride+j], c.Stride)
		} else {
			dot1x4(a.Cols, alpha, left, a.Stride, &b.Data[j*b.Stride], b.Stride, &c.Data[i*c.Stride+j], c.Stride)
		}
	}
	for ; j < to; j++ {
		for row := i; row < i+height; row++ {
			dot1x1(a.Cols, alpha, &a.Data[row*a.Stride], 0, &b.Data[j*b.Stride], 0, &c.Data[row*c.Stride+j], 0)
		}
	}
	return height
}

// checkOperands panics on shapes that would take a kernel out of bounds, and
// reports whether there is anything to multiply.
func checkOperands(shapesAgree bool, operands ...blas64.General) (nonEmpty bool) {
	if !shapesAgree {
		panic("simd: shapes do not agree")
	}
	for _, m := range operands {
		if m.Rows == 0 || m.Cols == 0 {
			return false
		}
		_ = m.Data[(m.Rows-1)*m.Stride+m.Cols-1] // The assembly checks no bounds.
	}
	return true
}
