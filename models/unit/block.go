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
func NewBlock(kind Kind, units, inputs int, fields ...dense.Matrix) Block {
	b := Block{Kind: kind, Units: units, Inputs: inputs}
	for i, f := range kind.Fields() {
		if rows, cols := b.FieldSize(f); fields[i].Rows != rows || fields[i].Cols != cols {
			panic("models: field " + f.Name + " has the wrong shape")
		}
		for row := range fields[i].Rows {
			b.Params = append(b.Params, fields[i].Row(row)...)
		}
	}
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

func (b Block) fieldStart(i int) (start int) {
	for _, f := range b.Kind.Fields()[:i] {
		rows, cols := b.FieldSize(f)
		start += rows * cols
	}
	return start
}

func (b Block) fieldIndex(name string) int {
	return slices.IndexFunc(b.Kind.Fields(), func(f Field) bool { return f.Name == name })
}

// FieldNamed returns a field of the kind, and a view of its values.
func (b Block) FieldNamed(name string) (Field, dense.Matrix) {
	i := b.fieldIndex(name)
	return b.Kind.Fields()[i], b.Field(i)
}

// BlankBlock makes a block whose fields are all zero.
func BlankBlock(kind Kind, units, inputs int) Block {
	b := Block{Kind: kind, Units: units, Inputs: inputs}
	b.Params = make([]float64, b.fieldStart(len(kind.Fields())))
	return b
}

// rebuild returns a block whose fields are those that change gives.
func (b Block) rebuild(units, inputs int, change func(i int, f Field, old dense.Matrix) dense.Matrix) Block {
	var fields []dense.Matrix
	for i, f := range b.Kind.Fields() {
		fields = append(fields, change(i, f, b.Field(i)))
	}
	return NewBlock(b.Kind, units, inputs, fields...)
}

// Select returns a copy with only the listed units.
func (b Block) Select(units []int) Block {
	return b.rebuild(len(units), b.Inputs, func(_ int, f Field, old dense.Matrix) dense.Matrix {
		if f.Shared {
			return old
		}
		return old.PickRows(units)
	})
}

// Remap returns a copy whose input j is the old input from[j], or an ignored one where that is −1.
func (b Block) Remap(from []int) Block {
	return b.rebuild(b.Units, len(from), func(_ int, f Field, old dense.Matrix) dense.Matrix {
		if !f.PerInput {
			return old
		}
		if f.Square {
			old = old.Transposed().PickCols(from).Transposed()
		}
		return old.PickCols(from)
	})
}

// CanAbsorb reports whether two blocks' units can live in one block.
func (b Block) CanAbsorb(other Block) bool {
	return b.Kind == other.Kind && !slices.ContainsFunc(b.Kind.Fields(), func(f Field) bool { return f.Shared })
}

// Absorb returns one block with the units of both.
func (b Block) Absorb(other Block) Block {
	units := b.Units + other.Units
	return b.rebuild(units, b.Inputs, func(i int, _ Field, old dense.Matrix) dense.Matrix {
		return dense.From(units, old.Cols, slices.Concat(old.Data, other.Field(i).Data))
	})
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
