package sphere

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/optim"
)

const (
	// MaxGaussians is the most that stand in for one sigmoid.
	MaxGaussians = 8
	// MaxCoefficient bounds each Gaussian's height, in multiples of the profile's
	// own. Unbounded, the best scales merge and their heights grow without limit.
	MaxCoefficient = 100
	// Ratio is the step between fixed-ratio scales.
	Ratio = 1.5
)

// Sum is Σ Heights_j·exp(−Scales_j·r²).
type Sum struct {
	Scales, Heights []float64
	// Miss is the weighted sum of squared errors, the memo's H, and Epsilon is that over the profile's own.
	Miss, Epsilon float64
}

// At returns the sum at a squared distance.
func (g Sum) At(square float64) (sum float64) {
	for j, scale := range g.Scales {
		sum += g.Heights[j] * math.Exp(-scale*square)
	}
	return sum
}

// fitter is least squares for one profile. The profile is scaled to peak at 1,
// and so is each Gaussian at the nearest point, which may be far from the centre.
type fitter struct {
	Samples
	origin, peak  float64
	roots, target []float64
	basis         dense.Matrix
}

func newFitter(s Samples) *fitter {
	f := &fitter{Samples: s, origin: s.Squares[0], peak: max(s.Values[0], 1e-300)}
	for i, w := range s.Weights {
		f.roots, f.target = append(f.roots, math.Sqrt(w)), append(f.target, math.Sqrt(w)*s.Values[i]/f.peak)
	}
	return f
}

// residuals returns the weighted errors, and leaves the Gaussians in basis.
func (f *fitter) residuals(scales, heights []float64) []float64 {
	if scales != nil {
		f.basis.Resize(len(scales), len(f.roots))
		for j, row := range f.basis.RowSlices() {
			copy(row, f.Squares)
			floats.AddConst(-f.origin, row)
			simd.Exp(row, -scales[j])
			floats.Mul(row, f.roots)
		}
	}
	residuals := dense.FromRows(scaled(-1, f.target))
	residuals.AddProduct(1, dense.From(1, len(heights), heights), f.basis)
	return residuals.Data
}

// solve returns the best heights, under the least ridge that keeps them bounded, and their squared error.
func (f *fitter) solve(scales []float64) (heights []float64, miss float64) {
	m := len(scales)
	f.residuals(scales, make([]float64, m))
	gram, size := dense.New(m, m), floats.Sum(f.Weights)
	gram.AddGram(f.basis)
	var factor dense.Cholesky
	for ridge := 0.0; ; ridge = max(8*ridge, 1e-14*size) {
		if heights = make([]float64, m); factor.Factor(gram, slices.Repeat([]float64{ridge}, m)) {
			for range 2 { // the second pass wins back the digits that the normal equations lose
				step := dense.FromRows(scaled(-ridge, heights))
				step.AddDots(-1, dense.FromRows(f.residuals(nil, heights)), f.basis)
				factor.Solve(step.Data)
				floats.Add(heights, step.Data)
			}
			if floats.Norm(heights, math.Inf(1)) <= MaxCoefficient || ridge > size {
				residuals := f.residuals(nil, heights)
				return heights, floats.Dot(residuals, residuals)
			}
		} else if ridge > size {
			return heights, floats.Dot(f.target, f.target)
		}
	}
}

func (f *fitter) sum(scales []float64) Sum {
	heights, miss := f.solve(scales)
	for j, scale := range scales {
		heights[j] *= f.peak * math.Exp(scale*f.origin)
	}
	return Sum{scales, heights, miss * f.peak * f.peak, miss / floats.Dot(f.target, f.target)}
}

// WithScales returns the best sum of Gaussians that have the given scales.
func (s Samples) WithScales(scales []float64) Sum { return newFitter(s).sum(scales) }

// ConstantScales are ¼, ½, 1, …: one set for every unit.
func ConstantScales(count int) []float64 { return geometric(0.25, 2, count) }

func geometric(first, ratio float64, count int) []float64 {
	scales := make([]float64, count)
	for j := range scales {
		scales[j] = first * math.Pow(ratio, float64(j))
	}
	return scales
}

// WithRatio returns the best sum whose scales are β·Ratio^j. The error has
// several minima in β, so it scans, and then scans again around the best.
// lambda is the profile's own scale, which no useful Gaussian far exceeds.
func (s Samples) WithRatio(count int, lambda float64) Sum {
	f, spread := newFitter(s), math.Pow(Ratio, float64(count-1))
	// The narrowest must stay well within exp's range at the nearest point.
	highest := math.Log(min(max(2*lambda, 1), 100/max(f.origin, 1e-9)/spread))
	lowest := min(math.Log(lambda/spread/300), highest-3)
	best, least := highest, math.Inf(1)
	scans := []int{20, 6, 6, 6}
	if s.exact {
		scans = []int{100, 8, 8, 8}
	}
	for _, points := range scans {
		grid := floats.Span(make([]float64, points), lowest, highest)
		for _, logBeta := range grid {
			if _, miss := f.solve(geometric(math.Exp(logBeta), Ratio, count)); miss < least {
				best, least = logBeta, miss
			}
		}
		step := 0.72 * (grid[1] - grid[0])
		lowest, highest = best-step, min(best+step, highest)
	}
	return f.sum(geometric(math.Exp(best), Ratio, count))
}

// WithFreeScales improves on [Samples.WithRatio] by moving every scale. A small
// penalty on the heights keeps the scales apart.
func (s Samples) WithFreeScales(ctx context.Context, count int, lambda float64) (Sum, error) {
	f, best := newFitter(s), s.WithRatio(count, lambda)
	for _, strength := range []float64{1e-6, 3e-5} {
		params, _ := f.solve(best.Scales)
		for _, scale := range best.Scales {
			params = append(params, math.Log(scale))
		}
		solver := optim.NewSolver(freeScales{f}, params)
		solver.Tolerance, solver.ScaleDamping = 1e-7, true
		copy(solver.Penalty, slices.Repeat([]float64{strength * best.Epsilon * floats.Dot(f.target, f.target)}, count))
		if _, err := solver.Run(ctx, 80); err != nil {
			return best, err
		}
		scales, _ := splitParams(solver.Params)
		if slices.Sort(scales); scales[count-1] < 1e6 {
			if found := f.sum(scales); found.Epsilon < best.Epsilon {
				best = found
			}
		}
	}
	return best, nil
}

// freeScales is least squares over the heights, then the scales' logarithms.
type freeScales struct{ *fitter }

func splitParams(params []float64) (scales, heights []float64) {
	for _, logScale := range params[len(params)/2:] {
		scales = append(scales, math.Exp(logScale))
	}
	return scales, params[:len(scales)]
}

func (p freeScales) Cost(params []float64) float64 {
	residuals := p.residuals(splitParams(params))
	return floats.Dot(residuals, residuals) / 2
}

func (p freeScales) Linearise(params []float64, yield func(dense.Matrix, []float64) bool) {
	scales, heights := splitParams(params)
	residuals := p.residuals(scales, heights)
	jacobian := p.basis.Above(p.basis)
	for j, scale := range scales {
		row := jacobian.Row(len(scales) + j)
		simd.MulAffine(row, row, p.Squares, -scale*heights[j], p.origin)
	}
	yield(jacobian, residuals)
}

// Bound returns a number that |unit − sum| never exceeds on the sphere, for a
// unit whose centre lies on it. Between grid points a distance h apart, the
// error strays from the line through them by at most h²/8 times its second derivative.
func (g Sum) Bound(unit Radial) (bound float64) {
	const logisticCurvature = 0.0963 // the largest |σ″|
	steps := int(min(max(400*unit.Lambda, 2000), 40_000))
	h, before := 4/float64(steps), 0.0
	for i := range steps + 1 {
		square := float64(i) * h
		miss, curvature := Logistic(-unit.LogC-unit.Lambda*square), logisticCurvature*unit.Lambda*unit.Lambda
		for j, scale := range g.Scales {
			term := g.Heights[j] * math.Exp(-scale*square)
			miss -= term
			curvature += math.Abs(term) * scale * scale // at its largest here, for the step that follows
		}
		bound, before = max(bound, math.Abs(miss)+h*h/8*max(curvature, before)), curvature
	}
	return bound
}
