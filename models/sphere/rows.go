package sphere

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
)

const (
	// fineCells is the resolution of the histogram from which the bins are merged.
	fineCells = 4096
	// A bin ends once it has 1/binsEachWay of the rows, or of their range. So there are at most twice as many bins.
	binsEachWay = 48

	// leastRange and leastScale keep rows that all lie at one distance from dividing by zero.
	leastRange = 1e-300
	leastScale = 1e-12

	// guardPoints is how many points span each tail, and the gaps among the rows.
	// With a dozen, eight Gaussians could pass through them all and swing widely in between.
	guardPoints = 32
	// tailPower is that of the Pareto tails. It is about the heaviest tail that has a variance and a skew.
	tailPower = 4
	// tailRows is how many of the outermost rows give a tail its scale, which is at least leastTailScale deviations.
	tailRows       = 10
	leastTailScale = 0.2
)

// OnRows is a unit's profile where rows lie, given their squared distances
// from its centre. The rows are binned, and each bin weighs as much as its rows.
// Bins are narrow both where rows are dense and where they are sparse, so that
// neither a crowd nor an outlier is lost.
func OnRows(sigmoid Radial, squares []float64) Samples {
	var cells histogram
	cells.fill(squares)

	var s Samples
	rows := float64(len(squares))
	// These describe the bin that is being filled.
	var count, sum float64
	start := 0
	for cell := range fineCells {
		count += cells.counts[cell]
		sum += cells.sums[cell]
		full := count >= rows/binsEachWay || cell-start >= fineCells/binsEachWay || cell == fineCells-1
		if count > 0 && full {
			s.add(sigmoid, sum/count, count/rows)
			count, sum = 0, 0
		}
		if count == 0 {
			start = cell + 1
		}
	}
	return s
}

// histogram has cells of equal width over the range of some values, with the number and the sum of those in each.
type histogram struct{ counts, sums [fineCells]float64 }

func (h *histogram) fill(values []float64) {
	least := floats.Min(values)
	cellsPerUnit := (fineCells - 1) / max(floats.Max(values)-least, leastRange)
	for _, v := range values {
		cell := int((v - least) * cellsPerUnit)
		h.counts[cell]++
		h.sums[cell] += v
	}
}

// OnNewRows is [OnRows] with light points wherever a new row of the same kind may fall.
//
// A Gaussian in the distance is an exponential in w·x, so a sum that follows the
// known rows may soar just beyond the last of them. One new row in n + 1 falls
// beyond each end of n rows. That weight is spread out to the centre on one side,
// and to the antipode on the other. As much again covers the gaps between rows.
func OnNewRows(sigmoid Radial, squares []float64) Samples {
	s := OnRows(sigmoid, squares)
	nearest := floats.Min(squares)
	farthest := floats.Max(squares)
	beyond := 1 / float64(len(squares)+1)
	for _, square := range floats.Span(make([]float64, guardPoints), nearest, farthest) {
		s.add(sigmoid, square, 2*beyond/guardPoints)
	}
	least := max(leastTailScale*stat.PopStdDev(squares, nil), leastScale)
	nearScale := max(meanExcess(dense.Scaled(-1, squares)), least)
	s.addTail(sigmoid, nearest, min(nearest, 0), nearScale, beyond)
	farScale := max(meanExcess(squares), least)
	s.addTail(sigmoid, farthest, max(farthest, antipode), farScale, beyond)
	return s
}

// addTail spreads a weight from an end of the rows to a limit. The share that
// lies more than e beyond the end is (1 + e/(tailPower·scale))^−tailPower.
func (s *Samples) addTail(sigmoid Radial, end, limit, scale, weight float64) {
	shareBeyond := func(point float64) float64 {
		return math.Pow(1+math.Abs(point-end)/(tailPower*scale), -tailPower)
	}
	previous := end
	for i := range guardPoints {
		progress := float64(i+1) / guardPoints
		point := end + (limit-end)*progress*progress // They crowd near the rows, where the weight is.
		s.add(sigmoid, point, weight*(shareBeyond(previous)-shareBeyond(point)))
		previous = point
	}
}

// meanExcess is how far, on average, the tailRows largest values lie above the next: the scale of their tail.
func meanExcess(values []float64) float64 {
	count := min(tailRows+1, len(values))
	if count < 2 {
		return 0
	}
	largest := slices.Sorted(slices.Values(values[:count]))
	for _, v := range values[count:] {
		if v > largest[0] {
			largest[0] = v
			slices.Sort(largest)
		}
	}
	return stat.Mean(largest[1:], nil) - largest[0]
}
