package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/likelihood"
)

// data is rows as a network sees them.
type data struct {
	x dense.Matrix // features × rows
	// y has one row for a standardised target, or one for each class with its probability.
	y dense.Matrix
	// scales holds each feature's deviation in the user's units, or 0 for an indicator.
	scales []float64
}

func (d data) rows() int        { return d.x.Cols }
func (d data) classifies() bool { return d.y.Rows > 1 }

// outputs is one for two classes, as [likelihood.Probabilities] has it.
func (d data) outputs() int {
	if d.y.Rows == 2 {
		return 1
	}
	return d.y.Rows
}

func (d data) withRows(rows []int) data {
	return data{d.x.PickCols(rows), d.y.PickCols(rows), d.scales}
}

func (d data) withFeatures(features []int) data {
	return data{d.x.PickRows(features), d.y, dense.Pick(d.scales, features)}
}

// sample returns at most n rows.
func (d data) sample(rng *rand.Rand, n int) data {
	if d.rows() <= n {
		return d
	}
	return d.withRows(dense.Sample(rng, d.rows(), n))
}

// byClass lists the rows of each class.
func (d data) byClass() [][]int {
	rows := make([][]int, d.y.Rows)
	for r, class := range likelihood.Likeliest(d.y) {
		rows[class] = append(rows[class], r)
	}
	return rows
}

// answers turns scores into what y holds.
func (d data) answers(buffer *dense.Matrix, scores dense.Matrix) dense.Matrix {
	if !d.classifies() {
		return scores
	}
	likelihood.Probabilities(buffer, scores)
	return *buffer
}

// leastProbability keeps logarithms and divisions finite.
const leastProbability = 1e-60

// cost is ½Σ(answer − y)², or the cross-entropy −Σ y·ln(answer).
func (d data) cost(answers, y dense.Matrix) (sum float64) {
	if !d.classifies() {
		distance := floats.Distance(answers.Row(0), y.Row(0), 2)
		return distance * distance / 2
	}
	for class := range y.Rows {
		p := answers.Row(class)
		for r, share := range y.Row(class) {
			if share > 1e-9 {
				sum -= share * math.Log(max(p[r], leastProbability))
			}
		}
	}
	return sum
}

// meanError turns a cost into MSE or log loss.
func (d data) meanError(cost float64) float64 {
	if d.classifies() {
		return cost / float64(d.rows())
	}
	return 2 * cost / float64(d.rows())
}

// errorOf returns the MSE or log loss of scores for all rows.
func (d data) errorOf(scores dense.Matrix) float64 {
	return d.meanError(d.cost(d.answers(new(dense.Matrix), scores), d.y))
}

// slopes writes the cost's derivative by each output, answer − y, into dst.
func (d data) slopes(dst *dense.Matrix, answers, y dense.Matrix) {
	dst.Resize(d.outputs(), y.Cols)
	for o := range dst.Rows {
		from := o + y.Rows - dst.Rows
		copy(dst.Row(o), answers.Row(from))
		simd.AddScaled(dst.Row(o), y.Row(from), -1)
	}
}

// curvatures returns the cost's second derivative at each row, averaged over the outputs.
func (d data) curvatures(answers dense.Matrix) []float64 {
	if !d.classifies() {
		return slices.Repeat([]float64{1}, answers.Cols)
	}
	curvatures := answers.ColumnSquares()
	for r, squares := range curvatures { // Σ p(1 − p) = 1 − Σ p²
		curvatures[r] = max(1-squares, 1e-6) / float64(answers.Rows)
	}
	return curvatures
}
