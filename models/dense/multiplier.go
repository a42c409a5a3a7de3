package dense

import "sync"

// LargeFactor is the number of weights from which a product is worth summing in float32, which is up to four times as fast.
const LargeFactor = 100_000

// Multiplier multiplies many matrices by one, in float32 if that is large. It is safe for concurrent use.
type Multiplier struct {
	left   Matrix
	packed *Packed
}

// NewMultiplier may keep a view of the left factor.
func NewMultiplier(left Matrix) *Multiplier {
	if left.Rows*left.Cols < LargeFactor {
		return &Multiplier{left: left}
	}
	return &Multiplier{packed: Pack(left)}
}

var packedColumns = sync.Pool{New: func() any { return new(PackedColumns) }}

// Write sets dst ← left·right.
func (m *Multiplier) Write(dst, right Matrix) {
	dst.Fill(nil)
	if m.packed == nil {
		dst.AddProduct(1, m.left, right)
		return
	}
	columns := packedColumns.Get().(*PackedColumns)
	defer packedColumns.Put(columns)
	columns.Pack(right)
	dst.AddPackedProduct(m.packed, columns)
}
