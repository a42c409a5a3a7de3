package sphere

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/match"
	"basislab/models/optim"
)

const (
	// MaxGaussians is the most that stand in for one sigmoid.
	MaxGaussians = match.MostGaussians
	// Ratio is the step between fixed-ratio scales.
	Ratio = match.Ratio
)

// ConstantScales are ¼, ½, 1, …: one set for every unit.
func ConstantScales(count int) []float64 { return geometric(0.25, 2, count) }

func geometric(first, ratio float64, count int) []float64 {
	scales := make([]float64, count)
	for j := range scales {
		scales[j] = first * math.Pow(ratio, float64(j))
	}
	return scales
}

// scans lists the number of points in each scan of ln β. The first is long, since the minima are narrow.
var scans = []int{100, 8, 8, 8}

// rescanReach is how far a scan reaches to each side of the best point so far, in steps of the scan before.
// The best point lies within about half a step of the minimum, and the rest is a margin.
const rescanReach = 0.72

// WithRatio returns the best sum whose scales are β·Ratio^j. The error has
// several minima in β, so it scans, and then scans again around the best.
// lambda is the profile's own scale, which no useful Gaussian far exceeds.
//
// Cost: O(points·count²) for each β that it tries.
func (s Samples) WithRatio(count int, lambda float64) Sum {
	scalesAt := func(logBeta float64) []float64 { return geometric(math.Exp(logBeta), Ratio, count) }
	fit := newHeightFit(s)
	lowest, highest := logBetaRange(count, lambda, fit.nearest)
	best := highest
	leastError := math.Inf(1)
	for _, points := range scans {
		grid := floats.Span(make([]float64, points), lowest, highest)
		for _, logBeta := range grid {
			_, squaredError := fit.solve(scalesAt(logBeta))
			if squaredError < leastError {
				best, leastError = logBeta, squaredError
			}
		}
		reach := rescanReach * (grid[1] - grid[0])
		lowest = best - reach
		highest = min(best+reach, highest)
	}
	return fit.sum(scalesAt(best))
}

// logBetaRange returns the range of the first scan. nearest is the least r² of the samples.
func logBetaRange(count int, lambda, nearest float64) (lowest, highest float64) {
	const (
		// largestExponent keeps the narrowest Gaussian well within exp's range at the nearest point.
		largestExponent = 100
		// leastNearest stands in for a point on the centre itself.
		leastNearest = 1e-9
		// widestShare is how many times below λ the narrowest scale starts, where every Gaussian is all but flat.
		widestShare = 300
		// leastLogRange keeps the range open when the limit on the exponent lowers its top.
		leastLogRange = 3
	)
	spread := math.Pow(Ratio, float64(count-1))
	useful := max(2*lambda, 1)
	representable := largestExponent / max(nearest, leastNearest) / spread
	highest = math.Log(min(useful, representable))
	lowest = min(math.Log(lambda/spread/widestShare), highest-leastLogRange)
	return lowest, highest
}

// heightPenalties are tried in turn, as shares of the squared error so far. They keep the scales apart.
var heightPenalties = []float64{1e-6, 3e-5}

const (
	// These end the search for free scales.
	freeScaleSteps     = 80
	freeScaleTolerance = 1e-7
	// largestFreeScale rejects a search in which a Gaussian has shrunk onto the nearest point.
	largestFreeScale = 1e6
)

// WithFreeScales improves on [Samples.WithRatio] by moving every scale, with Levenberg-Marquardt. Its only error is ctx's.
func (s Samples) WithFreeScales(ctx context.Context, count int, lambda float64) (Sum, error) {
	fit := newHeightFit(s)
	best := s.WithRatio(count, lambda)
	for _, share := range heightPenalties {
		scales, err := fit.moveScales(ctx, best.Scales, share*best.Epsilon*fit.targetSquares())
		if err != nil {
			return best, err
		}
		if !(scales[count-1] < largestFreeScale) {
			continue
		}
		found := fit.sum(scales)
		if found.Epsilon < best.Epsilon {
			best = found
		}
	}
	return best, nil
}

// moveScales returns, ascending, the scales that the solver reaches under a penalty on the heights.
func (f *heightFit) moveScales(ctx context.Context, start []float64, penalty float64) ([]float64, error) {
	params, _ := f.solve(start)
	for _, scale := range start {
		params = append(params, math.Log(scale))
	}
	solver := optim.NewSolver(freeScales{f}, params)
	solver.Tolerance = freeScaleTolerance
	solver.ScaleDamping = true
	for j := range start {
		solver.Penalty[j] = penalty
	}
	if _, err := solver.Run(ctx, freeScaleSteps); err != nil {
		return nil, err
	}
	_, scales := splitParams(solver.Params)
	slices.Sort(scales)
	return scales, nil
}

// freeScales is the [optim.Problem] over the heights, then the scales' logarithms.
type freeScales struct{ *heightFit }

func splitParams(params []float64) (heights, scales []float64) {
	count := len(params) / 2
	for _, logScale := range params[count:] {
		scales = append(scales, math.Exp(logScale))
	}
	return params[:count], scales
}

func (p freeScales) Cost(params []float64) float64 {
	heights, scales := splitParams(params)
	p.setScales(scales)
	return p.squaredError(heights) / 2
}

// Linearise uses ∂r/∂height = φ and ∂r/∂ln scale = −scale·height·(r² − nearest)·φ, for a row φ of the basis.
func (p freeScales) Linearise(params []float64, yield func(dense.Matrix, []float64) bool) {
	heights, scales := splitParams(params)
	p.setScales(scales)
	jacobian := p.basis.Above(p.basis)
	for j, scale := range scales {
		byLogScale := jacobian.Row(len(heights) + j)
		simd.MulAffine(byLogScale, byLogScale, p.Squares, -scale*heights[j], p.nearest)
	}
	yield(jacobian, p.residuals(heights))
}
