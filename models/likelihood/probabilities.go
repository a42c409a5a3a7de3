package likelihood

import (
	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Probabilities writes the softmax of scores (classes × rows) into dst. Two classes
// need only one score, that of the second; the first then scores 0.
func Probabilities(dst *dense.Matrix, scores dense.Matrix) {
	dst.Resize(max(scores.Rows, 2), scores.Cols)
	if scores.Rows == 1 {
		logisticPair(*dst, scores.Row(0))
		return
	}
	for from, to := range dense.Blocks(scores.Cols) {
		block := dst.ColRange(from, to)
		block.Copy(scores.ColRange(from, to))
		softmaxInPlace(block)
	}
}

// logisticPair writes σ(−score) and σ(score). Neither is found as 1 minus the other, which would lose a small one.
func logisticPair(dst dense.Matrix, scores []float64) {
	dst.Fill(nil)
	for class, sign := range []float64{-1, 1} {
		simd.AddScaled(dst.Row(class), scores, sign)
		simd.Logistic(dst.Row(class))
	}
}

// softmaxInPlace takes at most [dense.BlockSize] columns.
func softmaxInPlace(p dense.Matrix) {
	var topBuffer, sumBuffer [dense.BlockSize]float64
	top := topBuffer[:p.Cols]
	sum := sumBuffer[:p.Cols]

	copy(top, p.Row(0))
	for class := 1; class < p.Rows; class++ {
		for r, score := range p.Row(class) {
			if score > top[r] {
				top[r] = score
			}
		}
	}
	for class := range p.Rows { // less the top score, nothing overflows
		simd.AddScaled(p.Row(class), top, -1)
		simd.Exp(p.Row(class), 1)
		simd.AddScaled(sum, p.Row(class), 1)
	}
	for r := range sum {
		sum[r] = 1 / sum[r]
	}
	for class := range p.Rows {
		simd.MulAffine(p.Row(class), p.Row(class), sum, 1, 0)
	}
}

// Likeliest returns the class with the highest probability in each column.
func Likeliest(probabilities dense.Matrix) []int {
	best := make([]int, probabilities.Cols)
	for class := 1; class < probabilities.Rows; class++ {
		for r, p := range probabilities.Row(class) {
			if p > probabilities.At(best[r], r) {
				best[r] = class
			}
		}
	}
	return best
}
