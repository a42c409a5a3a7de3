package fit

import (
	"math"
	"slices"

	"basislab/models/dense"
)

// tamed returns a regression's targets with the wild ones drawn in towards the
// answers. Least squares on those is a step of Huber's loss. The limit, about
// five deviations of normal noise, comes from the 90th percentile of the
// misses, so it spares a target that is mostly zero or has a modest tail.
func tamed(y dense.Matrix, answers []float64) dense.Matrix {
	var sizes []float64
	for r := 0; r < y.Cols; r += 1 + y.Cols/500 {
		sizes = append(sizes, math.Abs(y.Data[r]-answers[r]))
	}
	slices.Sort(sizes)
	limit, out := 3*sizes[len(sizes)*9/10], y.Clone()
	for r, answer := range answers {
		reach := limit + 0.5*math.Abs(answer)
		out.Data[r] = min(max(y.Data[r], answer-reach), answer+reach)
	}
	return out
}
