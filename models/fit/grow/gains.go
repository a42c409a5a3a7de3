package grow

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/internal/simd"
)

// residuals are what a network has yet to explain: a quadratic model of the loss in its scores.
type residuals struct {
	x           dense.Matrix
	unitValues  dense.Matrix
	predictions dense.Matrix
	// gradient is that of the loss by each score. In least squares, it is the residual itself.
	gradient dense.Matrix
	// rootCurvatures has the square root of each row's second derivative.
	rootCurvatures []float64
}

func residualsOf(n models.Network, p train.Problem) residuals {
	r := residuals{x: p.X, unitValues: n.Values(p.X)}
	r.predictions = p.Predictions(n.OutputsFrom(r.unitValues))
	p.Gradient(&r.gradient, r.predictions)
	r.rootCurvatures = p.Curvatures(r.predictions)
	for row, curvature := range r.rootCurvatures {
		r.rootCurvatures[row] = math.Sqrt(curvature)
	}
	return r
}

// gains returns how much further the loss would fall if a row of candidates
// were fitted too, beside the rows of present and a constant:
//
//	gain = (φ⊥·gradient)² / (2·(|φ⊥|² + ridge)),
//
// summed over the outputs. φ⊥ is the part of the candidate that the others cannot
// express, and lengths are weighted by the curvature. It is exact for least
// squares, and one Newton step otherwise. It overwrites candidates.
//
// Cost: O(candidates·present·rows).
func (r residuals) gains(candidates, present dense.Matrix, ridge float64) []float64 {
	gains := make([]float64, candidates.Rows)

	// Newton's step is a regression of gradient/√curvature on √curvature·basis.
	basis := train.BasisWithConstant(present, r.rootCurvatures)
	target := r.gradient.Clone()
	for _, row := range target.RowSlices() {
		floats.Div(row, r.rootCurvatures)
	}
	equations := train.NewNormalEquations(basis, target)
	ridges := dense.Scaled(presentJitter, equations.SquaredLengths())
	floats.AddConst(ridge, ridges)
	if !equations.SetRidges(ridges) {
		return gains
	}

	slopes := dense.New(r.gradient.Rows, candidates.Rows) // φ·gradient
	slopes.AddDots(1, r.gradient, candidates)
	r.scaleByRootCurvatures(candidates)
	overlaps := dense.New(basis.Rows, candidates.Rows)
	overlaps.AddDots(1, basis, candidates)
	slopes.AddProduct(-1, equations.Solve(), overlaps) // φ⊥·gradient

	equations.Factor.Whiten(overlaps)
	expressed := overlaps.ColumnSquares() // |φ|² − |φ⊥|²
	for k, squaredSlope := range slopes.ColumnSquares() {
		whole := simd.Dot(candidates.Row(k), candidates.Row(k))
		novel := max(whole-expressed[k], 0) + candidateJitter*whole
		gains[k] = squaredSlope / (novel + ridge) / 2
	}
	return gains
}

func (r residuals) scaleByRootCurvatures(m dense.Matrix) {
	differsFromOne := func(root float64) bool { return root != 1 }
	if !slices.ContainsFunc(r.rootCurvatures, differsFromOne) {
		return // as in least squares, which is spared a pass over every candidate
	}
	for _, row := range m.RowSlices() {
		simd.MulAffine(row, r.rootCurvatures, row, 1, 0)
	}
}
