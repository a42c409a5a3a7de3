package match

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

const (
	// fineCells is the resolution of the histogram from which the bins are merged.
	fineCells = 2048
	// A bin ends once it has 1/binsEachWay of the weight, or of the range. So there are at most twice as many bins.
	binsEachWay = 48

	// guardPoints is how many points span each tail, and the gaps among the rows.
	// With a dozen, eight Gaussians could pass through them all and swing widely in between.
	guardPoints = 24
	// tailPower is that of the Pareto tails. It is about the heaviest tail that has a variance and a skew.
	tailPower = 4
	// tailRows is how many of the outermost rows give a tail its scale, which is at least leastTailScale deviations.
	tailRows       = 10
	leastTailScale = 0.2
	// A tail ends where the weight beyond is leastTailShare of one row's. In many dimensions the centre lies dozens of deviations
	// from the rows, and any weight out there flattens every Gaussian. With ten times this share, some sums soar on new rows.
	leastTailShare = 1e-3
)

// Points are the values of z at which Gaussians are fitted to a unit, with their weights.
type Points struct {
	unit       Unit
	z, weights []float64
	// deviation is that of z on the rows. It is 0 if they all have one z.
	deviation float64
}

func (p *Points) add(z, weight float64) {
	p.z = append(p.z, z)
	p.weights = append(p.weights, weight)
}

// cell is a part of a histogram: the weight of its rows, and their weighted sum.
type cell struct{ weight, sum float64 }

// Points bins the rows, and each bin weighs as much as its rows do: y² each, if the unit is gated. Bins are
// narrow both where rows are dense and where they are sparse, so that neither a crowd nor an outlier is lost.
func (r Rows) Points() Points {
	low, high := simd.Extremes(r.Z)
	var cells [fineCells]cell
	total := r.fill(&cells, low, high)
	if !(total > 0) {
		return Points{unit: r.Unit, z: []float64{low}, weights: []float64{1}}
	}

	p := Points{unit: r.Unit}
	var bin cell
	start := 0
	for i, c := range &cells {
		bin.weight += c.weight
		bin.sum += c.sum
		isFull := bin.weight*binsEachWay >= total || i-start >= fineCells/binsEachWay || i == fineCells-1
		if bin.weight > 0 && isFull {
			p.add(bin.sum/bin.weight, bin.weight/total)
			bin = cell{}
		}
		if bin.weight == 0 {
			start = i + 1
		}
	}
	if len(p.z) > 1 {
		p.deviation = stat.PopStdDev(p.z, p.weights)
	}
	return p
}

// fill sorts the rows into cells of equal width, and returns their whole weight. That is 0 if z does not vary.
func (r Rows) fill(cells *[fineCells]cell, low, high float64) (total float64) {
	cellsPerUnit := (fineCells - 1) / (high - low)
	if !(cellsPerUnit < math.MaxFloat64) {
		return 0
	}
	weight := 1.0
	for i, z := range r.Z {
		if r.Up != nil {
			weight = r.Up[i] * r.Up[i]
		}
		c := &cells[uint(int((z-low)*cellsPerUnit))%fineCells]
		c.weight += weight
		c.sum += weight * z
		total += weight
	}
	return total
}

// PointsForNewRows is [Rows.Points] with light points wherever a new row of the same kind may fall.
//
// A Gaussian in the distance is an exponential in z, so a sum that follows the known rows may soar just beyond the
// last of them. One new row in n + 1 falls beyond each end of n rows. That weight is spread out towards the centre
// on one side, and towards the antipode on the other. As much again covers the gaps between rows.
func (r Rows) PointsForNewRows() Points {
	p := r.Points()
	if p.deviation == 0 {
		return p
	}
	highest := dense.Pick(r.Z, Outermost(r.Z, +1, tailRows+1))
	lowest := dense.Pick(r.Z, Outermost(r.Z, -1, tailRows+1))
	beyond := 1 / float64(len(r.Z)+1)
	for _, z := range floats.Span(make([]float64, guardPoints), lowest[0], highest[0]) {
		p.add(z, 2*beyond/guardPoints)
	}
	p.addTail(highest, max(r.Peak(), highest[0]), beyond)
	p.addTail(lowest, min(r.Trough(), lowest[0]), beyond)
	return p
}

// Outermost lists the places of up to so many values that lie farthest in a direction, +1 or −1, the farthest first.
func Outermost(values []float64, direction float64, count int) []int {
	const chunk = 64 // Most chunks have no value to keep, and their extremes tell that at once.
	kept := make([]int, 0, count+1)
	threshold := math.Inf(-1)
	for from := 0; from < len(values); from += chunk {
		part := values[from:min(from+chunk, len(values))]
		low, high := simd.Extremes(part)
		if len(kept) == count && direction*low <= threshold && direction*high <= threshold {
			continue
		}
		for i, v := range part {
			if direction*v > threshold || len(kept) < count {
				kept = insertFarthestFirst(kept, from+i, values, direction)
				kept = kept[:min(len(kept), count)]
				threshold = direction * values[kept[len(kept)-1]]
			}
		}
	}
	return kept
}

func insertFarthestFirst(places []int, place int, values []float64, direction float64) []int {
	at := len(places)
	for at > 0 && direction*values[places[at-1]] < direction*values[place] {
		at--
	}
	return slices.Insert(places, at, place)
}

// addTail spreads a weight from the outermost rows towards a limit. The share that lies more than e beyond
// the last row is (1 + e/(tailPower·scale))^−tailPower, where the scale is those rows' mean excess.
func (p *Points) addTail(rows []float64, limit, weight float64) {
	last := len(rows) - 1
	meanExcess := math.Abs(stat.Mean(rows[:last], nil) - rows[last])
	stretch := tailPower * max(meanExcess, leastTailScale*p.deviation)
	reach := min(math.Abs(limit-rows[0]), stretch*(math.Pow(leastTailShare, -1.0/tailPower)-1))
	previousShare := 1.0
	for i := range guardPoints {
		progress := float64(i+1) / guardPoints
		excess := reach * progress * progress // They crowd near the rows, where the weight is.
		share := math.Pow(1+excess/stretch, -tailPower)
		p.add(rows[0]+math.Copysign(excess, limit-rows[0]), weight*(previousShare-share))
		previousShare = share
	}
}
