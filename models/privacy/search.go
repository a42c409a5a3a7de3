package privacy

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
)

// hit is a probe that lies on a row.
type hit struct {
	probe
	// row is the row that it lies on, and neighbour the nearest different one.
	row, neighbour []float64
	// distance is from the probe to the row.
	distance float64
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

// leastSquare keeps a row of zeros from being divided by zero.
const leastSquare = 1e-300

// normalised yields the standardised rows, each scaled to length 1. A row of zeros stays as it is.
func normalised(inputs models.Inputs, raw dense.Matrix) rowBlocks {
	return func(yield func(dense.Matrix) bool) {
		for block := range standardised(inputs, raw) {
			factors := block.ColumnSquares()
			for r, square := range factors {
				factors[r] = 1 / math.Sqrt(max(square, leastSquare))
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
	suspects := findSuspects(rows, probes)
	var atTheirRows []probe
	for _, suspect := range suspects {
		atTheirRows = append(atTheirRows, probe{point: suspect.row, mask: suspect.mask})
	}

	var hits []hit
	for i, near := range nearestRows(rows, atTheirRows) {
		h := suspects[i]
		h.neighbour = near.secondRow
		spacing := near.second
		isLevel := h.levelsAreSafe && near.ties >= LeastSharedRows
		if h.neighbour != nil && !isLevel && h.distance < h.tolerance*spacing {
			hits = append(hits, h)
		}
	}
	return hits
}

// findSuspects returns the probes that may lie on their nearest row, as hits that lack a neighbour.
func findSuspects(rows rowBlocks, probes []probe) []hit {
	var suspects []hit
	for i, near := range nearestRows(rows, probes) {
		largestSpacing := near.first + near.second // This is the triangle inequality.
		if near.first < probes[i].tolerance*largestSpacing {
			suspects = append(suspects, hit{probe: probes[i], row: near.firstRow, distance: near.first})
		}
	}
	return suspects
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
		case square >= n.second: // Nearly every row ends here.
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
