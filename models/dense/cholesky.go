package dense

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/internal/simd"
)

// Cholesky is the factor L of a positive definite A = L·Lᵀ. It reuses its storage from one Factor to the next.
type Cholesky struct{ l Matrix }

// panelWidth is how many columns are factored at once. At the sizes of a fit, LAPACK's
// 64-wide panels leave most of the work outside the matrix kernels; panels of four keep it inside.
const panelWidth = 4

// Factor factors a + diag(shift), reading only a's lower triangle, and reports
// whether that is positive definite. A nil shift is zero.
//
// The method is left-looking: each panel of columns first loses the products
// of the columns to its left, and is then factored by itself.
//
// Cost: n³/3.
func (c *Cholesky) Factor(a Matrix, shift []float64) bool {
	n := a.Rows
	c.l.Resize(n, n)
	c.l.Copy(a)
	for i, s := range shift {
		c.l.Data[i*n+i] += s
	}
	for from := 0; from < n; from += panelWidth {
		to := min(from+panelWidth, n)
		left := c.l.RowRange(from, n).ColRange(0, from)
		panel := c.l.RowRange(from, n).ColRange(from, to)
		panel.AddDots(-1, left, left.RowRange(0, panel.Cols))
		if !c.factorPanel(from, to) {
			return false
		}
	}
	return true
}

// factorPanel finishes columns [from, to), with sums over the panel's earlier columns k:
//
//	L_jj = √(A_jj − Σ L_jk²),  L_ij = (A_ij − Σ L_ik·L_jk)/L_jj.
func (c *Cholesky) factorPanel(from, to int) bool {
	l, n := c.l.Data, c.l.Rows
	for j := from; j < to; j++ {
		pivotRow := l[j*n+from : j*n+j]
		pivot := l[j*n+j]
		for _, v := range pivotRow {
			pivot -= v * v
		}
		if !(pivot > 0) || math.IsInf(pivot, 0) {
			return false
		}
		l[j*n+j] = math.Sqrt(pivot)
		scale := 1 / l[j*n+j]
		last := len(pivotRow)
		for start := (j+1)*n + from; start < len(l); start += n {
			row := l[start : start+last+1] // It runs from the panel's first column to column j.
			sum := row[last]
			for k, v := range pivotRow {
				sum -= row[k] * v
			}
			row[last] = sum * scale
		}
	}
	return true
}

// Solve sets b ← A⁻¹·b, by substitution through L and then through Lᵀ.
//
// Cost: 2n².
func (c *Cholesky) Solve(b []float64) {
	for i := range b {
		b[i] = (b[i] - simd.Dot(b[:i], c.l.Row(i))) / c.l.At(i, i)
	}
	for i := len(b) - 1; i >= 0; i-- {
		b[i] /= c.l.At(i, i)
		simd.AddScaled(b[:i], c.l.Row(i), -b[i])
	}
}

// Whiten sets b ← L⁻¹·b, after which a column's squared length is its bᵀA⁻¹b.
//
// Cost: n² for each column.
func (c *Cholesky) Whiten(b Matrix) {
	for from := 0; from < b.Rows; from += panelWidth {
		c.substitutePanel(b, from, min(from+panelWidth, b.Rows))
	}
}

// substitutePanel does the forward substitution for rows [from, to) of b, given that the rows above are done.
func (c *Cholesky) substitutePanel(b Matrix, from, to int) {
	left := c.l.RowRange(from, to).ColRange(0, from)
	b.RowRange(from, to).AddProduct(-1, left, b.RowRange(0, from))
	for i := from; i < to; i++ {
		row := b.Row(i)
		for k := from; k < i; k++ {
			simd.AddScaled(row, b.Row(k), -c.l.At(i, k))
		}
		floats.Scale(1/c.l.At(i, i), row)
	}
}

// inverseFactor returns L⁻¹. That is lower triangular, so each panel skips the columns
// beyond its diagonal, but for those that fill up the product kernel's last group.
func (c *Cholesky) inverseFactor() Matrix {
	n := c.l.Rows
	inverse := Identity(n)
	for from := 0; from < n; from += panelWidth {
		to := min(from+panelWidth, n)
		cols := min(simd.RoundUp(to, simd.ProductColumns), n)
		c.substitutePanel(inverse.ColRange(0, cols), from, to)
	}
	return inverse
}

// Inverse returns A⁻¹ = L⁻ᵀ·L⁻¹. It works out the lower triangle a tile at a time, without the zeros of L⁻¹, and mirrors it.
//
// Cost: n³ in all.
func (c *Cholesky) Inverse() Matrix {
	const tile = 4 * simd.ProductColumns
	half := c.inverseFactor()
	n := half.Rows
	inverse := New(n, n)
	for top := 0; top < n; top += tile {
		bottom := min(top+tile, n)
		below := half.RowRange(top, n)
		for left := 0; left < bottom; left += tile {
			right := min(left+tile, n)
			part := inverse.RowRange(top, bottom).ColRange(left, right)
			part.AddTransposedProduct(1, below.ColRange(top, bottom), below.ColRange(left, right))
		}
	}
	for i := range n {
		for j, value := range inverse.Row(i)[:i] {
			inverse.Data[j*n+i] = value
		}
	}
	return inverse
}

// InverseDiagonal returns the diagonal of A⁻¹.
//
// Cost: n³/3.
func (c *Cholesky) InverseDiagonal() []float64 { return c.inverseFactor().ColumnSquares() }

// LogDet returns ln det A = 2 Σ ln L_ii.
func (c *Cholesky) LogDet() float64 {
	sum := 0.0
	for i := range c.l.Rows {
		sum += math.Log(c.l.At(i, i))
	}
	return 2 * sum
}
