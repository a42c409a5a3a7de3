package radial

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
	"basislab/models/optim"
	"basislab/models/unit"
)

// GaussianProcess is the posterior mean under a squared-exponential kernel.
var GaussianProcess = &fit.Recipe{
	Name:    "gp",
	Summary: "A Gaussian process with a length scale for each input, set by the marginal likelihood.",
	Scaling: features.Warped,
	Limit:   limitUnitOnEachRow(maxKernelRows),

	UnitOnEachRow: true,
	Train:         fitProcess,
}

const (
	// The hyperparameters are learned on at most hyperparameterRows, in hyperparameterSteps of n³ each.
	hyperparameterRows, hyperparameterSteps = 1000, 60
	// startingNoiseRatio is the first guess at the noise's variance over the signal's.
	startingNoiseRatio = 0.1
	// leastNoiseRatio keeps the kernel matrix positive definite in float64.
	leastNoiseRatio = 1e-8
	// maxLogarithm keeps a wild step of the line search from overflowing.
	maxLogarithm = 10
)

// hyperparameters holds ln(1/length) for each input, then ln(noise variance/signal variance).
type hyperparameters []float64

// units returns the kernel's Gaussian on each column of x.
func (h hyperparameters) units(x dense.Matrix) unit.Block {
	units := unitsAt(unit.MetricGaussian, x.Transposed(), 0)
	metric := units.Field(scaleField).Data
	for j := range metric {
		metric[j] = math.Exp(min(h[j], maxLogarithm))
	}
	return units
}

func (h hyperparameters) ridge() float64 {
	return math.Exp(min(h[len(h)-1], maxLogarithm)) + leastNoiseRatio
}

func fitProcess(job *fit.Job) (*fit.Outcome, error) {
	job.Progress.Advance("Learning the length scales", 0)
	sample := job.Problem.Sample(job.Stream(fit.FoldStream), hyperparameterRows)
	y, _ := train.Centred(sample.Labels(), nil)
	startingLength := typicalDistance(sample.X) / 2
	h := hyperparameters(slices.Repeat([]float64{-math.Log(startingLength)}, sample.Features()))
	h = append(h, math.Log(startingNoiseRatio))

	search := optim.LBFGS{
		CostGradient: func(gradient, h []float64) float64 { return marginalLoss(gradient, h, sample.X, y) },
		Steps:        hyperparameterSteps,
		Scale:        slices.Repeat([]float64{1}, len(h)),
	}
	if err := search.Run(job.Context, h); err != nil {
		return nil, err
	}

	s := sitesOf(job.Problem)
	units := h.units(s.x)
	best := s.solve(units, units.Values(s.x), h.ridge())
	if !best.Solved() {
		return nil, fit.ErrOverflow
	}
	return outcomeOnRows(best, job.Problem)
}

// marginalLoss returns the negative log marginal likelihood of y, with the signal
// variance at its best value, and writes its gradient. For each output that is
//
//	(n/2)·ln(yᵀA⁻¹y) + ½ ln det A,  where A = K + ridge·I.
//
// Its derivative is ½ Σ M ⊙ ∂A, with M = A⁻¹ − n·ααᵀ/(yᵀα) and α = A⁻¹y.
//
// Cost: O(n³).
func marginalLoss(gradient []float64, h hyperparameters, x, y dense.Matrix) float64 {
	clear(gradient)
	units := h.units(x)
	kernel := units.Values(x)
	ridge := h.ridge()
	var factor dense.Cholesky
	if !factor.Factor(kernel, slices.Repeat([]float64{ridge}, x.Cols)) {
		return math.Inf(1)
	}
	alpha := y.Clone()
	for _, row := range alpha.RowSlices() {
		factor.Solve(row)
	}
	n := float64(x.Cols)
	misfit := floats.Dot(alpha.Data, y.Data)
	m := factor.Inverse()
	m.AddTransposedProduct(-n/misfit, alpha, alpha)

	// ∂A/∂ln(noise ratio) is that ratio times I.
	for r := range m.Rows {
		gradient[x.Rows] += m.At(r, r) * (ridge - leastNoiseRatio) / 2
	}
	// ∂A_ab/∂ln(scale_j) is −scale_j²·(x_aj − x_bj)²·K_ab.
	floats.Mul(m.Data, kernel.Data)
	subtractScaleTerms(gradient, units.Field(scaleField).Data, m, x)

	outputs := float64(y.Rows)
	floats.Scale(outputs, gradient)
	return outputs * (n*math.Log(misfit) + factor.LogDet()) / 2
}

// subtractScaleTerms takes scale_j²·½ Σ_ab M_ab·(x_aj − x_bj)² from each gradient_j.
// M is symmetric, so that sum is Σ_a x_aj·(x_aj·Σ_b M_ab − (xM)_aj), which needs no pairs.
func subtractScaleTerms(gradient, scales []float64, m, x dense.Matrix) {
	mixed := dense.New(x.Rows, x.Cols)
	mixed.AddProduct(1, x, m)
	for a, row := range m.RowSlices() {
		rowSum := floats.Sum(row)
		for j, value := range x.Col(a) {
			gradient[j] -= scales[j] * scales[j] * value * (value*rowSum - mixed.At(j, a))
		}
	}
}
