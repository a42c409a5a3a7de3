package unit

import (
	"slices"

	"basislab/models/dense"
)

// Block is some units of one kind, computed together.
type Block struct {
	Kind          Kind
	Units, Inputs int
	// Params holds the kind's fields one after another, each row by row.
	Params []float64
}

// NewBlock makes a block from a matrix for each of the kind's fields.
// It panics if one has the wrong shape.
func NewBlock(kind Kind, units, inputs int, fields ...dense.Matrix) Block {
	b := Block{Kind: kind, Units: units, Inputs: inputs}
	b.Params = slices.Grow(b.Params, b.fieldStart(len(fields)))
	for i, f := range kind.Fields() {
		rows, cols := b.FieldSize(f)
		if fields[i].Rows != rows || fields[i].Cols != cols {
			panic("unit: field " + f.Name + " has the wrong shape")
		}
		for row := range rows {
			b.Params = append(b.Params, fields[i].Row(row)...)
		}
	}
	return b
}

// ZeroBlock makes a block whose fields are all zero.
func ZeroBlock(kind Kind, units, inputs int) Block {
	b := Block{Kind: kind, Units: units, Inputs: inputs}
	b.Params = make([]float64, b.fieldStart(len(kind.Fields())))
	return b
}

// FieldSize returns the shape of a field in this block.
func (b Block) FieldSize(f Field) (rows, cols int) {
	rows, cols = b.Units, 1
	if f.Shared {
		rows = 1
	}
	if f.Square {
		rows = b.Inputs
	}
	if f.PerInput {
		cols = b.Inputs
	}
	return rows, cols
}

// Field returns a view of the kind's i-th field.
func (b Block) Field(i int) dense.Matrix {
	rows, cols := b.FieldSize(b.Kind.Fields()[i])
	return dense.From(rows, cols, b.Params[b.fieldStart(i):])
}

// FieldNamed returns a field of the kind, and a view of its values.
func (b Block) FieldNamed(name string) (Field, dense.Matrix) {
	i := fieldIndex(b.Kind.Fields(), name)
	return b.Kind.Fields()[i], b.Field(i)
}

// fieldStart returns the index in Params at which the i-th field begins.
func (b Block) fieldStart(i int) int {
	start := 0
	for _, f := range b.Kind.Fields()[:i] {
		rows, cols := b.FieldSize(f)
		start += rows * cols
	}
	return start
}

// locateField returns a view of a field, and the index in Params at which it begins.
func (b Block) locateField(name string) (values dense.Matrix, start int) {
	i := fieldIndex(b.Kind.Fields(), name)
	return b.Field(i), b.fieldStart(i)
}

// vector returns a view of a unit's values of a field, whether they are its own or shared.
func (b Block) vector(name string, unit int) []float64 {
	_, values := b.FieldNamed(name)
	return values.BroadcastRow(unit)
}

// scalar returns a unit's value of a field that has one column.
func (b Block) scalar(name string, unit int) float64 { return b.vector(name, unit)[0] }

// Select returns a copy with only the listed units.
func (b Block) Select(units []int) Block {
	var fields []dense.Matrix
	for i, f := range b.Kind.Fields() {
		values := b.Field(i)
		if !f.Shared {
			values = values.PickRows(units)
		}
		fields = append(fields, values)
	}
	return NewBlock(b.Kind, len(units), b.Inputs, fields...)
}

// Remap returns a copy whose input j is the old input from[j], or an ignored one where that is −1.
func (b Block) Remap(from []int) Block {
	var fields []dense.Matrix
	for i, f := range b.Kind.Fields() {
		values := b.Field(i)
		if f.Square {
			values = values.PickRows(from)
		}
		if f.PerInput {
			values = values.PickCols(from)
		}
		fields = append(fields, values)
	}
	return NewBlock(b.Kind, b.Units, len(from), fields...)
}

// CanJoin reports whether the units of two blocks can live in one: they must be of one kind, which has no shared field.
func (b Block) CanJoin(other Block) bool {
	isShared := func(f Field) bool { return f.Shared }
	return b.Kind == other.Kind && !slices.ContainsFunc(b.Kind.Fields(), isShared)
}

// Join returns a new block with the units of b, then those of the others.
func (b Block) Join(others ...Block) Block {
	parts := append([]Block{b}, others...)
	joined := Block{Kind: b.Kind, Inputs: b.Inputs}
	for _, part := range parts {
		joined.Units += part.Units
	}
	for i := range b.Kind.Fields() {
		for _, part := range parts {
			joined.Params = append(joined.Params, part.Field(i).Data...)
		}
	}
	return joined
}

// Values returns each unit's value at each column of x.
func (b Block) Values(x dense.Matrix) dense.Matrix { return b.ValuesIn(new(dense.Matrix), x) }

// ValuesIn is [Block.Values] in a buffer that the caller reuses.
func (b Block) ValuesIn(buffer *dense.Matrix, x dense.Matrix) dense.Matrix {
	buffer.Resize(b.Units, x.Cols)
	values := *buffer
	for from, to := range dense.Blocks(x.Cols) {
		b.Kind.Values(values.ColRange(from, to), b, x.ColRange(from, to))
	}
	return values
}
