package classify

import (
	"math"
	"math/bits"
	"slices"

	"basislab/models/dense"
)

// AUC returns the area under the ROC curve: the chance that a row of a class has a higher probability of that class
// than a row of another class has, where a tie counts a half. For more than two classes it is the macro average of one
// against the rest, over the classes that have rows. It is NaN if the rows are all of one class.
//
// Cost: one sort of each class's own rows, and about O(1) for each probability.
func AUC(probabilities dense.Matrix, y []float64) float64 {
	return meanOfKnown(classAUCs(probabilities, y))
}

// classAUCs returns the AUC of each class against the rest. It is NaN for a class that has no row, or has every row.
func classAUCs(probabilities dense.Matrix, y []float64) []float64 {
	own := make([][]float64, probabilities.Rows)
	for r, class := range y {
		own[int(class)] = append(own[int(class)], probabilities.At(int(class), r))
	}
	if probabilities.Rows == 2 { // the two areas are one, but for rounding
		area := areaAgainstRest(own[1], probabilities.Row(1))
		return []float64{area, area}
	}
	areas := make([]float64, probabilities.Rows)
	for class := range areas {
		areas[class] = areaAgainstRest(own[class], probabilities.Row(class))
	}
	return areas
}

// areaAgainstRest takes a class's probability on its own m rows, which it sorts, and on all n rows. It returns the
// Mann-Whitney statistic over m(n − m). Of the m·n pairs that it counts, the m² within the class give m²/2 wins.
func areaAgainstRest(own, all []float64) float64 {
	m, n := len(own), len(all)
	if m == 0 || m == n || slices.ContainsFunc(own, math.IsNaN) {
		return math.NaN()
	}
	ranks := newRanking(own)
	halfWins := 0
	for _, p := range all {
		halfWins += ranks.halfWinsOver(p)
	}
	return share(halfWins-m*m, 2*m*(n-m))
}

// ranking finds a probability's place among some others. Numbers that are not negative are ordered as their bits are, so
// the leading bits name a bucket, and only that bucket is searched.
type ranking struct {
	// distinct is in rising order, and atLeast[i] counts the values ≥ distinct[i]. atLeast ends with an extra 0.
	distinct []float64
	atLeast  []int
	// Bucket b is distinct[starts[b]:starts[b+1]].
	starts []int32
	shift  int
}

// bucketsPerValue leaves most buckets empty, even though probabilities crowd into a few powers of two.
const bucketsPerValue = 8

// newRanking sorts the values in place.
func newRanking(values []float64) *ranking {
	slices.Sort(values)
	r := &ranking{}
	for i, value := range values {
		if i == 0 || value != values[i-1] {
			r.distinct = append(r.distinct, value)
			r.atLeast = append(r.atLeast, len(values)-i)
		}
	}
	r.atLeast = append(r.atLeast, 0)

	greatest := values[len(values)-1]
	r.shift = bits.Len(uint(r.bucket(greatest) / (bucketsPerValue * len(r.distinct))))
	r.starts = make([]int32, r.bucket(greatest)+2)
	for _, value := range r.distinct {
		r.starts[r.bucket(value)+1]++
	}
	for b := 1; b < len(r.starts); b++ {
		r.starts[b] += r.starts[b-1]
	}
	return r
}

// bucket takes a probability between the least value and the greatest.
func (r *ranking) bucket(p float64) int {
	return int((math.Float64bits(p) - math.Float64bits(r.distinct[0])) >> r.shift)
}

// halfWinsOver counts two for each value above p, and one for each that equals it.
func (r *ranking) halfWinsOver(p float64) int {
	if p < r.distinct[0] {
		return 2 * r.atLeast[0]
	}
	if !(p <= r.distinct[len(r.distinct)-1]) {
		return 0
	}
	b := r.bucket(p)
	place, tied := slices.BinarySearch(r.distinct[r.starts[b]:r.starts[b+1]], p)
	place += int(r.starts[b])
	if tied {
		return r.atLeast[place] + r.atLeast[place+1]
	}
	return 2 * r.atLeast[place]
}
