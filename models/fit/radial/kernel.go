package radial

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// maxKernelRows bounds a cost of n³ for each width and ridge.
const maxKernelRows = 2000

var smoothingSetting = fit.Setting{
	Name: "smoothing", Default: "chosen", Choices: []string{"chosen", "none"},
	Help: "With none the fit passes through every row, or through the mean of rows with equal inputs.",
}

// sites are the rows, merged where their inputs are equal, since those would make the system singular.
type sites struct {
	x dense.Matrix
	// y is the mean label at each site, less the mean of all rows, which is in means.
	y     dense.Matrix
	means []float64
	// counts has the number of rows at each site, and ofRow the site of each row.
	counts []float64
	ofRow  []int
	// trend has orthonormal rows that span a polynomial part, to which the weights are orthogonal.
	trend dense.Matrix
}

func sitesOf(p train.Problem) sites {
	points := p.X.Transposed().RowSlices()
	sorted := dense.Indices(p.Rows())
	slices.SortFunc(sorted, func(a, b int) int { return slices.Compare(points[a], points[b]) })

	s := sites{ofRow: make([]int, p.Rows())}
	var firstRows []int
	for i, r := range sorted {
		if i == 0 || !slices.Equal(points[r], points[sorted[i-1]]) {
			firstRows = append(firstRows, r)
			s.counts = append(s.counts, 0)
		}
		site := len(firstRows) - 1
		s.ofRow[r] = site
		s.counts[site]++
	}
	s.x = p.X.PickCols(firstRows)
	s.trend = dense.New(0, len(firstRows))

	labels, means := train.Centred(p.Labels(), nil)
	s.means = means
	s.y = dense.New(labels.Rows, len(firstRows))
	for output := range labels.Rows {
		for r, site := range s.ofRow {
			s.y.Row(output)[site] += labels.At(output, r) / s.counts[site]
		}
	}
	return s
}

// units returns one on each site.
func (s sites) units(kind unit.Kind, scale float64) unit.Block {
	return unitsAt(kind, s.x.Transposed(), scale)
}

// detrend takes the polynomial part out of each row of m, in place, and returns m.
func (s sites) detrend(m dense.Matrix) dense.Matrix {
	if s.trend.Rows > 0 {
		along := dense.New(m.Rows, s.trend.Rows)
		along.AddDots(1, m, s.trend)
		m.AddProduct(-1, along, s.trend)
	}
	return m
}

const (
	// maxWeightSum keeps the rounding of Σ c·φ below a part in 10⁶ of the target's deviation.
	maxWeightSum = 1e9
	// leastInverseDiagonal marks a site without which the trend cannot be fitted.
	leastInverseDiagonal = 1e-10
)

// solve is [sites.solveExactly], but fails if the weights are so large that their rounding would show.
func (s sites) solve(units unit.Block, kernel dense.Matrix, ridge float64) train.RidgeFit {
	f := s.solveExactly(units, kernel, ridge)
	if f.Solved() && largestWeightSum(f) > maxWeightSum {
		return train.Unsolved()
	}
	return f
}

func largestWeightSum(f train.RidgeFit) (largest float64) {
	for _, weights := range f.Weights.RowSlices() {
		largest = max(largest, floats.Norm(weights, 1))
	}
	return largest
}

// solveExactly finds the weights c from A·c = y, where A = K + ridge/counts and K holds the
// units' values at the sites. By Rippa's identity the residual of a site left out is c_i/(A⁻¹)_ii.
//
// Cost: O(sites³).
func (s sites) solveExactly(units unit.Block, kernel dense.Matrix, ridge float64) train.RidgeFit {
	var factor dense.Cholesky
	if !factor.Factor(s.system(kernel, ridge), nil) {
		return train.Unsolved()
	}
	inverseDiagonal := factor.InverseDiagonal()
	floats.Sub(inverseDiagonal, s.trend.ColumnSquares()) // what system added for the trend

	f := train.RidgeFit{Units: []unit.Block{units}, Weights: s.detrend(s.y.Clone()), Bias: s.means}
	leftOut := s.y.Clone()
	for output, weights := range f.Weights.RowSlices() {
		factor.Solve(weights)
		for site, c := range weights {
			residual := s.y.At(output, site)
			if inverseDiagonal[site] > leastInverseDiagonal {
				residual = c / inverseDiagonal[site]
			}
			leftOut.Row(output)[site] += s.means[output] - residual
			f.Risk += s.counts[site] * residual * residual
		}
	}
	f.LeftOut = leftOut.PickCols(s.ofRow)
	return f
}

// system returns A. With a trend Q, A is taken on the complement of Q, and QᵀQ is added to make it positive definite.
func (s sites) system(kernel dense.Matrix, ridge float64) dense.Matrix {
	a := kernel.Clone()
	for site, count := range s.counts {
		a.Row(site)[site] += ridge / count
	}
	if s.trend.Rows > 0 {
		a = s.detrend(s.detrend(a).Transposed())
		a.AddTransposedProduct(1, s.trend, s.trend)
	}
	return a
}

// smooth returns the best fit among some ridges, or the one with none if the settings say so.
func (s sites) smooth(job *fit.Job, units unit.Block, ridges []float64) (train.RidgeFit, error) {
	if smoothingSetting.Choice(job) == "none" {
		ridges = []float64{0}
	}
	kernel := units.Values(s.x)
	return bestOf(job, ridges, func(ridge float64) train.RidgeFit { return s.solve(units, kernel, ridge) })
}
