package dense

import (
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// Matrix is a view of row-major storage. Copies share that storage.
type Matrix blas64.General

// New returns a matrix of zeros.
func New(rows, cols int) Matrix { return From(rows, cols, make([]float64, rows*cols)) }

// From views data as a matrix.
func From(rows, cols int, data []float64) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: data[: rows*cols : rows*cols]}
}

// RowVector views values as a matrix of one row.
func RowVector(values []float64) Matrix { return From(1, len(values), values) }

// FromRows copies rows of equal length into a matrix.
func FromRows(rows ...[]float64) Matrix {
	if len(rows) == 0 {
		return Matrix{}
	}
	return From(len(rows), len(rows[0]), slices.Concat(rows...))
}

// Identity returns the n×n identity.
func Identity(n int) Matrix {
	m := New(n, n)
	for i := range n {
		m.Set(i, i, 1)
	}
	return m
}

// At returns one element.
func (m Matrix) At(i, j int) float64 { return m.Data[i*m.Stride+j] }

// Set changes one element.
func (m Matrix) Set(i, j int, v float64) { m.Data[i*m.Stride+j] = v }

// Row returns a view of row i.
func (m Matrix) Row(i int) []float64 {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.Stride : i*m.Stride+m.Cols]
}

// BroadcastRow is [Matrix.Row], except that a matrix of one row gives that row for every i.
func (m Matrix) BroadcastRow(i int) []float64 { return m.Row(min(i, m.Rows-1)) }

// Col returns a copy of column j.
func (m Matrix) Col(j int) []float64 {
	col := make([]float64, m.Rows)
	for i := range col {
		col[i] = m.At(i, j)
	}
	return col
}

// RowSlices returns a view of each row.
func (m Matrix) RowSlices() [][]float64 {
	rows := make([][]float64, m.Rows)
	for i := range rows {
		rows[i] = m.Row(i)
	}
	return rows
}

// RowRange returns a view of rows [from, to).
func (m Matrix) RowRange(from, to int) Matrix {
	m.Rows = to - from
	m.Data = m.Data[min(from*m.Stride, len(m.Data)):] // An empty range may start past the end.
	return m
}

// ColRange returns a view of columns [from, to).
func (m Matrix) ColRange(from, to int) Matrix {
	m.Cols = to - from
	m.Data = m.Data[min(from, len(m.Data)):]
	return m
}

// PickRows copies the listed rows. An index of −1 gives a row of zeros.
func (m Matrix) PickRows(rows []int) Matrix {
	out := New(len(rows), m.Cols)
	for i, from := range rows {
		if from >= 0 {
			copy(out.Row(i), m.Row(from))
		}
	}
	return out
}

// PickCols copies the listed columns. An index of −1 gives a column of zeros.
func (m Matrix) PickCols(cols []int) Matrix {
	out := New(m.Rows, len(cols))
	for i := range m.Rows {
		src := m.Row(i)
		dst := out.Row(i)
		for j, from := range cols {
			if from >= 0 {
				dst[j] = src[from]
			}
		}
	}
	return out
}

// Copy overwrites m with src.
func (m Matrix) Copy(src Matrix) {
	for i := range m.Rows {
		copy(m.Row(i), src.Row(i))
	}
}

// Clone returns a copy with storage of its own.
func (m Matrix) Clone() Matrix {
	out := New(m.Rows, m.Cols)
	out.Copy(m)
	return out
}

// Beside returns a new matrix with the others' columns after m's.
func (m Matrix) Beside(others ...Matrix) Matrix {
	cols := m.Cols
	for _, other := range others {
		cols += other.Cols
	}
	out := New(m.Rows, cols)
	out.ColRange(0, m.Cols).Copy(m)
	first := m.Cols
	for _, other := range others {
		out.ColRange(first, first+other.Cols).Copy(other)
		first += other.Cols
	}
	return out
}

// Above returns a new matrix with other's rows after m's.
func (m Matrix) Above(other Matrix) Matrix {
	out := New(m.Rows+other.Rows, m.Cols)
	out.RowRange(0, m.Rows).Copy(m)
	out.RowRange(m.Rows, out.Rows).Copy(other)
	return out
}

// Fill sets row i to values[i], or every row to zero if values is nil.
func (m Matrix) Fill(values []float64) {
	for i := range m.Rows {
		row := m.Row(i)
		if values == nil {
			clear(row)
			continue
		}
		// The filled part doubles each time, because copy is vectorised and a loop is not.
		filled := copy(row, values[i:i+1])
		for filled < len(row) {
			filled += copy(row[filled:], row[:filled])
		}
	}
}

// AddToRows adds values[i] to each element of row i. Nil adds nothing.
func (m Matrix) AddToRows(values []float64) {
	for i, value := range values {
		floats.AddConst(value, m.Row(i))
	}
}

// ColumnMeans returns the mean of each column.
func (m Matrix) ColumnMeans() []float64 {
	means := make([]float64, m.Cols)
	for i := range m.Rows {
		floats.AddScaled(means, 1/float64(m.Rows), m.Row(i))
	}
	return means
}

// CentreColumns subtracts from each column its mean.
func (m Matrix) CentreColumns() {
	means := m.ColumnMeans()
	for i := range m.Rows {
		floats.Sub(m.Row(i), means)
	}
}

// IsIdentity reports whether m is an identity matrix.
func (m Matrix) IsIdentity() bool {
	for i := range m.Rows {
		if m.Rows != m.Cols || m.At(i, i) != 1 || CountNonZero(m.Row(i)) != 1 {
			return false
		}
	}
	return true
}

// Resize gives a buffer a new shape, reusing its storage. Its contents are undefined.
func (m *Matrix) Resize(rows, cols int) {
	storage := slices.Grow(m.Data[:0], rows*cols)
	*m = Matrix{Rows: rows, Cols: cols, Stride: cols, Data: storage[:rows*cols]}
}

// Transposed returns a copy with rows and columns exchanged.
func (m Matrix) Transposed() Matrix {
	out := New(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			out.Set(j, i, v)
		}
	}
	return out
}
