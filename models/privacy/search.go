package privacy

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
)

// probe is a point of the model, and how to compare it with the rows.
type probe struct {
	unit  int
	point []float64
	// mask is 1 for the features that are compared, and 0 for the rest.
	mask      []float64
	tolerance float64
	// levelsAreSafe spares a point that LeastSharedRows rows share.
	levelsAreSafe bool
}

// hit is a probe that lies on a row.
type hit struct {
	probe
	// row is the row that it lies on, and neighbour the nearest different one.
	row, neighbour []float64
}

// A cleared centre lies clearStep of the way from the row to its neighbour, and
// sideStep of that distance to the side, in a direction that only the rows tell.
// Together that is under half the distance, so the row stays the nearest, and one move is enough.
const (
	clearStep = 1.0 / 3
	sideStep  = 1.0 / 4
)

// clear returns the probe's point, moved off the row.
func (h hit) clear() []float64 {
	step := floats.SubTo(make([]float64, len(h.row)), h.neighbour, h.row)
	floats.Mul(step, h.mask)
	spacing := floats.Norm(step, 2)

	side := noiseOf(dense.FromRows(h.row, h.neighbour).Transposed())
	floats.Mul(side, h.mask)
	drawn := floats.Norm(side, 2)
	floats.AddScaled(side, -floats.Dot(side, step)/(spacing*spacing), step)
	sideScale := 0.0
	if length := floats.Norm(side, 2); length > 1e-9*drawn { // along one feature there is no side
		sideScale = sideStep * spacing / length
	}

	point := slices.Clone(h.point)
	for f, compared := range h.mask {
		if compared != 0 {
			point[f] = h.row[f] + clearStep*step[f] + sideScale*side[f]
		}
	}
	return point
}

// rowBlocks yields a table's rows a block at a time (features × rows), each in the storage of the one before.
type rowBlocks = iter.Seq[dense.Matrix]

func standardised(inputs models.Inputs, raw dense.Matrix) rowBlocks {
	return func(yield func(dense.Matrix) bool) {
		var block dense.Matrix
		for from, to := range dense.Blocks(raw.Cols) {
			inputs.Encode(&block, raw.ColRange(from, to))
			if !yield(block) {
				return
			}
		}
	}
}

// normalised yields the standardised rows, each scaled to length 1. A row of zeros stays as it is.
func normalised(inputs models.Inputs, raw dense.Matrix) rowBlocks {
	return func(yield func(dense.Matrix) bool) {
		for block := range standardised(inputs, raw) {
			factors := block.ColumnSquares()
			for r, square := range factors {
				factors[r] = 1 / math.Sqrt(max(square, 1e-300))
			}
			for f := range block.Rows {
				floats.Mul(block.Row(f), factors)
			}
			if !yield(block) {
				return
			}
		}
	}
}

// search returns the probes that lie on a row. One pass finds each probe's
// nearest row. A second, for the few that are still in doubt, finds that row's spacing.
func search(rows rowBlocks, probes []probe) []hit {
	var suspects []hit
	var distances []float64
	var atRows []probe
	for i, near := range nearestRows(rows, probes) {
		// By the triangle inequality, the spacing is at most first + second.
		if near.first < probes[i].tolerance*(near.first+near.second) {
			suspects = append(suspects, hit{probe: probes[i], row: near.firstRow})
			distances = append(distances, near.first)
			atRows = append(atRows, probe{point: near.firstRow, mask: probes[i].mask})
		}
	}

	var hits []hit
	for i, near := range nearestRows(rows, atRows) {
		h := suspects[i]
		h.neighbour = near.secondRow
		isLevel := h.levelsAreSafe && near.ties >= LeastSharedRows
		if h.neighbour != nil && !isLevel && distances[i] < h.tolerance*near.second {
			hits = append(hits, h)
		}
	}
	return hits
}

// nearest is the two least distances from a point to the rows that differ, with a row at each.
type nearest struct {
	first, second       float64
	firstRow, secondRow []float64
	// ties counts the rows at the least distance.
	ties int
}

// sameDistance is the gap between squared distances below which only rounding tells them apart.
const sameDistance = 1e-20

func nearestRows(rows rowBlocks, probes []probe) []nearest {
	if len(probes) == 0 {
		return nil
	}
	found := slices.Repeat([]nearest{{first: math.Inf(1), second: math.Inf(1)}}, len(probes))
	buffer := make([]float64, dense.BlockSize)
	for block := range rows {
		squares := buffer[:block.Cols]
		for i, p := range probes {
			block.SquaredDistances(squares, p.mask, p.point)
			found[i].update(block, squares)
		}
	}
	for i := range found {
		found[i].first = math.Sqrt(found[i].first)
		found[i].second = math.Sqrt(found[i].second)
	}
	return found
}

// update takes in a block of rows. Until the search ends, first and second hold squares.
func (n *nearest) update(block dense.Matrix, squares []float64) {
	for r, square := range squares {
		switch {
		case square >= n.second:
		case math.Abs(square-n.first) <= sameDistance:
			n.ties++
		case square < n.first:
			*n = nearest{first: square, firstRow: block.Col(r), ties: 1, second: n.first, secondRow: n.firstRow}
		default:
			n.second = square
			n.secondRow = block.Col(r)
		}
	}
}
