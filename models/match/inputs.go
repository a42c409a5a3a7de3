package match

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/unit"
)

// inputs are the rows of a scan. For a large layer they are held in float32, less
// their mean, so that the digits go to what varies: z = w·(x − mean) + (w·mean + θ).
type inputs struct {
	x dense.Matrix
	// packed has the columns a piece at a time, and is nil for a small layer.
	packed []*dense.PackedColumns
	mean   []float64
}

// pieceColumns is how many are centred and packed at once.
const pieceColumns = 1024

func newInputs(x dense.Matrix, units int) *inputs {
	in := &inputs{x: x}
	if units*x.Rows < dense.LargeFactor {
		return in
	}
	for _, values := range x.RowSlices() {
		in.mean = append(in.mean, floats.Sum(values)/float64(x.Cols))
	}
	var centred dense.Matrix
	for from := 0; from < x.Cols; from += pieceColumns {
		centred.Resize(x.Rows, min(pieceColumns, x.Cols-from))
		centred.Copy(x.ColRange(from, from+centred.Cols))
		centred.AddToRows(dense.Scaled(-1, in.mean))
		piece := new(dense.PackedColumns)
		piece.Pack(centred)
		in.packed = append(in.packed, piece)
	}
	return in
}

// project writes some projections of every row.
func (in *inputs) project(dst *dense.Matrix, p unit.Projections) {
	dst.Resize(p.Weights.Rows, in.x.Cols)
	if in.packed == nil {
		for from, to := range dense.Blocks(in.x.Cols) {
			p.Write(dst.ColRange(from, to), in.x.ColRange(from, to))
		}
		return
	}
	atMean := make([]float64, p.Weights.Rows)
	for k, weights := range p.Weights.RowSlices() {
		atMean[k] = p.Thresholds[k] + simd.Dot(weights, in.mean)
	}
	dst.Fill(atMean)
	weights := dense.Pack(p.Weights)
	for i, piece := range in.packed {
		from := i * pieceColumns
		dst.ColRange(from, min(from+pieceColumns, dst.Cols)).AddPackedProduct(weights, piece)
	}
}
