package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/optim"
	"basislab/models/unit"
)

var gp = &Recipe{
	Name: "gp", Summary: "A Gaussian process with a length scale for each input, set by the marginal likelihood.",
	scaling: warped, limit: rowLimit(maxCentres), fit: fitGP,
}

// maxLikelihoodRows bounds the rows on which the length scales are learned, at n³ a step.
const maxLikelihoodRows = 1000

func fitGP(j *job) (*outcome, error) {
	j.progress.advance("Learning the length scales", 0)
	logs, err := maximiseLikelihood(j.ctx, j.data.sample(j.stream(foldStream), maxLikelihoodRows))
	if err != nil {
		return nil, err
	}
	s := sitesOf(j.data)
	units, ridge := processOf(logs, s.x)
	best := s.solve(units, units.Values(s.x), ridge)
	if notFinite(best.risk) {
		return nil, errOverflow
	}
	return onRows(best.outcome(j.data)), nil
}

// processOf reads logs: ln(1/length) for each input, then ln(noise variance/signal variance).
func processOf(logs []float64, x dense.Matrix) (units unit.Block, ridge float64) {
	units = radials(unit.MetricGaussian, x.Transposed(), 0)
	for i := range x.Rows {
		units.Params[i] = math.Exp(min(logs[i], 10))
	}
	return units, math.Exp(min(logs[x.Rows], 10)) + leastRidge
}

const leastRidge = 1e-8

// maximiseLikelihood minimises (n/2)·ln(yᵀA⁻¹y) + ½ ln det A for A = K + ridge·I, from which the
// signal variance has been eliminated. Its derivative is ½ Σ M ⊙ ∂A, with M = A⁻¹ − n·ααᵀ/(yᵀα) and α = A⁻¹y.
func maximiseLikelihood(ctx context.Context, d data) ([]float64, error) {
	y, _ := centred(d.labels())
	logs := append(slices.Repeat([]float64{-math.Log(spreadOf(d.x) / 2)}, d.x.Rows), math.Log(0.1))
	n, outputs := float64(d.rows()), float64(y.Rows)
	search := optim.LBFGS{Steps: 60, Scale: slices.Repeat([]float64{1}, len(logs))}
	search.CostGradient = func(gradient, logs []float64) float64 {
		units, ridge := processOf(logs, d.x)
		kernel := units.Values(d.x)
		var factor dense.Cholesky
		if clear(gradient); !factor.Factor(kernel, slices.Repeat([]float64{ridge}, d.rows())) {
			return math.Inf(1)
		}
		alpha, m := y.Clone(), factor.Inverse()
		for _, row := range alpha.RowSlices() {
			factor.Solve(row)
		}
		fitness := floats.Dot(alpha.Data, y.Data)
		m.AddTransposedProduct(-n/fitness, alpha, alpha)
		for r := range m.Rows {
			gradient[d.x.Rows] += m.At(r, r) * (ridge - leastRidge) / 2
		}
		floats.Mul(m.Data, kernel.Data)
		pulled := dense.New(d.x.Rows, d.rows())
		pulled.AddProduct(1, d.x, m)
		for r, row := range m.RowSlices() { // ½ Σ M_ab·(x_a − x_b)² = Σ_a x_a·(x_a·Σ_b M_ab − (Mx)_a)
			sum := floats.Sum(row)
			for i, x := range d.x.Col(r) {
				gradient[i] -= units.Params[i] * units.Params[i] * x * (x*sum - pulled.At(i, r))
			}
		}
		floats.Scale(outputs, gradient)
		return outputs * (n*math.Log(fitness) + factor.LogDet()) / 2
	}
	return logs, search.Run(ctx, logs)
}
