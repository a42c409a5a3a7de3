package dense

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/internal/simd"
)

// Cholesky is the factor L of a positive definite A = L·Lᵀ. At the sizes of a
// fit, LAPACK's 64-wide panels leave most of the work outside the matrix
// kernels; panels of four keep it inside.
type Cholesky struct{ l Matrix }

const panel = 4

// Factor factors a + diag(shift), reading only a's lower triangle, and reports
// whether that is positive definite. A nil shift is zero. Cost: n³/3.
func (c *Cholesky) Factor(a Matrix, shift []float64) bool {
	n := a.Rows
	c.l.Resize(n, n)
	l := c.l
	l.Copy(a)
	for i, s := range shift {
		l.Data[i*n+i] += s
	}
	for from := 0; from < n; from += panel {
		to := min(from+panel, n)
		done := l.ColRange(0, from)
		l.RowRange(from, n).ColRange(from, to).AddDots(-1, done.RowRange(from, n), done.RowRange(from, to))
		for j := from; j < to; j++ {
			pivotRow := l.Data[j*n+from : j*n+j]
			pivot := l.At(j, j)
			for _, v := range pivotRow {
				pivot -= v * v
			}
			if !(pivot > 0) || math.IsInf(pivot, 0) {
				return false
			}
			l.Set(j, j, math.Sqrt(pivot))
			scale := 1 / l.At(j, j)
			for at := (j+1)*n + from; at < len(l.Data); at += n {
				row := l.Data[at : at+len(pivotRow)+1]
				sum := row[len(pivotRow)]
				for k, v := range pivotRow {
					sum -= row[k] * v
				}
				row[len(pivotRow)] = sum * scale
			}
		}
	}
	return true
}

// Solve sets b ← A⁻¹·b.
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
func (c *Cholesky) Whiten(b Matrix) { c.substitute(b, false) }

func (c *Cholesky) substitute(b Matrix, triangular bool) {
	for from := 0; from < b.Rows; from += panel {
		to, part := min(from+panel, b.Rows), b
		if triangular { // the rest is zero; a multiple of eight suits the kernel
			part = b.ColRange(0, min((to+7)&^7, b.Cols))
		}
		part.RowRange(from, to).AddProduct(-1, c.l.RowRange(from, to).ColRange(0, from), part.RowRange(0, from))
		for i := from; i < to; i++ {
			for k := from; k < i; k++ {
				simd.AddScaled(part.Row(i), part.Row(k), -c.l.At(i, k))
			}
			floats.Scale(1/c.l.At(i, i), part.Row(i))
		}
	}
}

func (c *Cholesky) inverseFactor() Matrix {
	inverse := Identity(c.l.Rows)
	c.substitute(inverse, true)
	return inverse
}

// Inverse returns A⁻¹.
func (c *Cholesky) Inverse() Matrix {
	half, inverse := c.inverseFactor(), New(c.l.Rows, c.l.Rows)
	inverse.AddTransposedProduct(1, half, half)
	return inverse
}

// InverseDiagonal returns the diagonal of A⁻¹.
func (c *Cholesky) InverseDiagonal() []float64 { return c.inverseFactor().ColumnSquares() }

// LogDet returns ln det A.
func (c *Cholesky) LogDet() float64 {
	sum := 0.0
	for i := range c.l.Rows {
		sum += math.Log(c.l.At(i, i))
	}
	return 2 * sum
}

// ColumnSquares returns the squared length of each column.
func (m Matrix) ColumnSquares() []float64 {
	sums := make([]float64, m.Cols)
	for i := range m.Rows {
		simd.AddSquare(sums, m.Row(i), 1, 0)
	}
	return sums
}
