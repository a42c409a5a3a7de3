package simd

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// AddProduct sets c ← c + alpha·op(a)·b, where op transposes if tA says so.
func AddProduct(c blas64.General, alpha float64, tA blas.Transpose, a, b blas64.General) {
	rows, depth, aRow, aCol := a.Rows, a.Cols, a.Stride, 1
	if tA == blas.Trans {
		rows, depth, aRow, aCol = depth, rows, aCol, aRow
	}
	switch {
	case !multipliable(rows == c.Rows && depth == b.Rows && b.Cols == c.Cols, a, b, c):
		return
	case !accelerated:
		blas64.Gemm(tA, blas.NoTrans, alpha, a, b, 1, c)
		return
	}
	panels := c.Cols / 8
	for i := 0; i < rows && panels > 0; {
		if rows-i >= 4 {
			product4(panels, depth, alpha, &a.Data[i*aRow], aRow, aCol, &b.Data[0], b.Stride, &c.Data[i*c.Stride], c.Stride)
			i += 4
		} else {
			product1(panels, depth, alpha, &a.Data[i*aRow], aRow, aCol, &b.Data[0], b.Stride, &c.Data[i*c.Stride], c.Stride)
			i++
		}
	}
	// The last columns round as the kernel does, so a row alone predicts as it does in a batch.
	for j := 8 * panels; j < c.Cols; j++ {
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
	switch {
	case !multipliable(a.Rows == c.Rows && b.Rows == c.Cols && a.Cols == b.Cols, a, b, c):
	case accelerated:
		dotTiles(c, alpha, a, b, false)
	default:
		blas64.Gemm(blas.NoTrans, blas.Trans, alpha, a, b, 1, c)
	}
}

// AddGram sets the lower triangle of c ← c + a·aᵀ. It may write anything above
// the diagonal.
func AddGram(c, a blas64.General) {
	switch {
	case !multipliable(a.Rows == c.Rows && c.Rows == c.Cols, a, c):
	case accelerated:
		dotTiles(c, 1, a, a, true)
	default:
		blas64.Syrk(blas.NoTrans, 1, a, 1, blas64.Symmetric{Uplo: blas.Lower, N: c.Rows, Stride: c.Stride, Data: c.Data})
	}
}

// dotTiles takes as many rows of b as stay in the first-level cache, and runs all of a past them.
func dotTiles(c blas64.General, alpha float64, a, b blas64.General, lower bool) {
	const cacheElements = 2400
	width := max(cacheElements/a.Cols/4*4, 8)
	for from := 0; from < c.Cols; from += width {
		dotPanel(c, alpha, a, b, lower, from, min(from+width, c.Cols))
	}
}

func dotPanel(c blas64.General, alpha float64, a, b blas64.General, lower bool, from, to int) {
	i := 0
	if lower {
		i = from
	}
	for i < c.Rows {
		height := 1
		if c.Rows-i >= 3 {
			height = 3
		}
		end := to
		if lower {
			end = min(i+height, to)
		}
		left, j := &a.Data[i*a.Stride], from
		for ; j < end && j+4 <= c.Cols; j += 4 {
			if height == 3 {
				dot3x4(a.Cols, alpha, left, a.Stride, &b.Data[j*b.Stride], b.Stride, &c.Data[i*c.Stride+j], c.Stride)
			} else {
				dot1x4(a.Cols, alpha, left, a.Stride, &b.Data[j*b.Stride], b.Stride, &c.Data[i*c.Stride+j], c.Stride)
			}
		}
		for ; j < end; j++ {
			for r := i; r < i+height; r++ {
				dot1x1(a.Cols, alpha, &a.Data[r*a.Stride], 0, &b.Data[j*b.Stride], 0, &c.Data[r*c.Stride+j], 0)
			}
		}
		i += height
	}
}

// multipliable panics on shapes that would take a kernel out of bounds, and
// reports whether there is anything to multiply.
func multipliable(shapesAgree bool, operands ...blas64.General) bool {
	if !shapesAgree {
		panic("simd: shapes do not agree")
	}
	for _, m := range operands {
		if m.Rows == 0 || m.Cols == 0 {
			return false
		}
		_ = m.Data[(m.Rows-1)*m.Stride+m.Cols-1]
	}
	return true
}
