package sphere

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// MaxCoefficient bounds each Gaussian's height, in multiples of the profile's
// own. Unbounded, the best scales merge and their heights grow without limit.
const MaxCoefficient = 100

const (
	// leastPeak lets a profile that has underflowed be scaled.
	leastPeak = 1e-300

	// The ridges that are tried: none, then one near the rounding error of the
	// Gram matrix, and then ever larger ones. They are shares of the total weight.
	leastRidge  = 1e-14
	ridgeGrowth = 8
)

// WithScales returns the best sum of Gaussians that have the given scales.
func (s Samples) WithScales(scales []float64) Sum { return newHeightFit(s).sum(scales) }

// heightFit is weighted least squares for the heights of Gaussians. The profile is scaled
// to be 1 at the nearest point, which may be far from the centre, and so is each Gaussian.
type heightFit struct {
	Samples
	// nearest is the r² of that point, and peak is the profile there.
	nearest, peak float64
	// The target, and each row of the basis, is multiplied by rootWeights.
	rootWeights, target []float64
	basis               dense.Matrix // Gaussians × points
}

func newHeightFit(s Samples) *heightFit {
	f := &heightFit{Samples: s, nearest: s.Squares[0], peak: max(s.Values[0], leastPeak)}
	for i, weight := range s.Weights {
		root := math.Sqrt(weight)
		f.rootWeights = append(f.rootWeights, root)
		f.target = append(f.target, root*s.Values[i]/f.peak)
	}
	return f
}

// sum returns the best Gaussians of the given scales, in the profile's own units.
func (f *heightFit) sum(scales []float64) Sum {
	heights, squaredError := f.solve(scales)
	for j, scale := range scales {
		heights[j] *= f.peak * math.Exp(scale*f.nearest)
	}
	return Sum{
		Scales:       scales,
		Heights:      heights,
		SquaredError: squaredError * f.peak * f.peak,
		Epsilon:      squaredError / f.targetSquares(),
	}
}

// solve returns the best scaled heights and their squared error, under the least ridge that keeps them bounded.
func (f *heightFit) solve(scales []float64) (heights []float64, squaredError float64) {
	f.setScales(scales)
	count := len(scales)
	gram := dense.New(count, count)
	gram.AddGram(f.basis)
	totalWeight := floats.Sum(f.Weights)
	var factor dense.Cholesky
	for ridge := 0.0; ; ridge = max(ridgeGrowth*ridge, leastRidge*totalWeight) {
		isLast := ridge > totalWeight
		if factor.Factor(gram, slices.Repeat([]float64{ridge}, count)) {
			heights = f.ridgeHeights(&factor, ridge)
			if isLast || floats.Norm(heights, math.Inf(1)) <= MaxCoefficient {
				return heights, f.squaredError(heights)
			}
		} else if isLast {
			return make([]float64, count), f.targetSquares()
		}
	}
}

// ridgeHeights takes two Newton steps from zero, given the factor of the Gram matrix plus the ridge.
// The second is iterative refinement, which wins back the digits that the normal equations lose.
func (f *heightFit) ridgeHeights(factor *dense.Cholesky, ridge float64) []float64 {
	heights := make([]float64, f.basis.Rows)
	for range 2 {
		step := dense.Scaled(-ridge, heights)
		dense.RowVector(step).AddDots(-1, dense.RowVector(f.residuals(heights)), f.basis)
		factor.Solve(step)
		floats.Add(heights, step)
	}
	return heights
}

// setScales fills the basis.
func (f *heightFit) setScales(scales []float64) {
	f.basis.Resize(len(scales), len(f.rootWeights))
	for j, scale := range scales {
		row := f.basis.Row(j)
		copy(row, f.Squares)
		floats.AddConst(-f.nearest, row)
		simd.Exp(row, -scale)
		floats.Mul(row, f.rootWeights)
	}
}

// residuals returns heights·basis − target.
func (f *heightFit) residuals(heights []float64) []float64 {
	residuals := dense.Scaled(-1, f.target)
	dense.RowVector(residuals).AddProduct(1, dense.RowVector(heights), f.basis)
	return residuals
}

func (f *heightFit) squaredError(heights []float64) float64 {
	residuals := f.residuals(heights)
	return floats.Dot(residuals, residuals)
}

// targetSquares is the squared error of no Gaussians at all.
func (f *heightFit) targetSquares() float64 { return floats.Dot(f.target, f.target) }
