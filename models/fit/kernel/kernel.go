// Package kernel is Gaussian process regression. kernel.go has the covariance and the posterior
// mean, and learn.go sets the length scales and the noise by the marginal likelihood.
// curve.go tells whether a handful of rows lie on a curve.
//
// Source: Rasmussen and Williams (2006), Gaussian Processes for Machine Learning, chapters 2 and 5.
package kernel

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/internal/simd"
)

// Kernel is a covariance that falls with r = |Metric ⊙ (a − b)|.
type Kernel struct {
	Shape  Shape
	Metric []float64
	// Ridge is the noise's variance over the signal's, for a row of weight 1.
	Ridge float64
}

// Shape is how a covariance falls. With e = exp(−r²/2), it is e + Half·e⁴ + Quarter·e¹⁶: a sum
// of Gaussians, of which the others have a half and a quarter of the first one's width.
type Shape struct{ Half, Quarter float64 }

var (
	// Smooth is the squared exponential, which suits a formula or a simulator.
	Smooth = Shape{}
	// Rough has detail at smaller scales too, as measurements usually do.
	Rough = Shape{Half: 0.3, Quarter: 0.05}
)

// negligible is the e below which its powers are taken as 0. They would soon be subnormal numbers, which are slow.
const negligible = 1e-9

// apply turns each e into the covariance.
func (s Shape) apply(values []float64) {
	if s == Smooth {
		return
	}
	for i, e := range values {
		if e > negligible {
			e4 := e * e * e * e
			values[i] = e + e4*(s.Half+s.Quarter*e4*e4*e4)
		}
	}
}

// slope is the shape of −2·∂k/∂r².
func (s Shape) slope() Shape { return Shape{Half: 4 * s.Half, Quarter: 16 * s.Quarter} }

// scaled returns a copy of x in which r is the plain distance.
func (k Kernel) scaled(x dense.Matrix) dense.Matrix {
	x = x.Clone()
	for j, m := range k.Metric {
		floats.Scale(m, x.Row(j))
	}
	return x
}

// writeBells writes e for each column of a, which are the rows of dst, and each of b. bSquares holds b's squared lengths.
func writeBells(dst *dense.Matrix, a, b dense.Matrix, bSquares []float64) {
	dst.Resize(a.Cols, b.Cols)
	dst.Fill(a.ColumnSquares())
	for from, to := range dense.Blocks(b.Cols) {
		dst.ColRange(from, to).AddTransposedProduct(-2, a, b.ColRange(from, to))
	}
	for i := range dst.Rows {
		simd.AddScaled(dst.Row(i), bSquares, 1)
	}
	simd.Exp(dst.Data, -0.5)
}

// ridges returns each row's noise.
func (k Kernel) ridges(p train.Problem) []float64 {
	ridges := make([]float64, p.Rows())
	for r := range ridges {
		ridges[r] = k.Ridge / p.Weight(r)
	}
	return ridges
}

// Process is the posterior mean of some labels.
type Process struct {
	kernel Kernel
	// sites holds the scaled training rows, and weights (outputs × rows) what each adds to the means.
	sites, weights dense.Matrix
	means          []float64
}

// Fit returns the posterior mean of the problem's labels. It is their plain mean if float64 cannot solve the system.
//
// Cost: O(rows³).
func (k Kernel) Fit(p train.Problem) *Process {
	process := &Process{kernel: k, sites: k.scaled(p.X)}
	process.weights, process.means = train.Centred(p.Labels(), p.Weights)
	var covariance dense.Matrix
	writeBells(&covariance, process.sites, process.sites, process.sites.ColumnSquares())
	k.Shape.apply(covariance.Data)

	var factor dense.Cholesky
	if !factor.Factor(covariance, k.ridges(p)) {
		process.weights.Fill(nil)
		return process
	}
	for _, weights := range process.weights.RowSlices() {
		factor.Solve(weights)
	}
	return process
}

// evaluatedRows is how many rows' covariances with all the sites stay in the cache.
const evaluatedRows = 24

// Evaluate returns the posterior mean at each column of x.
func (p *Process) Evaluate(x dense.Matrix) dense.Matrix {
	x = p.kernel.scaled(x)
	siteSquares := p.sites.ColumnSquares()
	values := dense.New(p.weights.Rows, x.Cols)
	values.Fill(p.means)
	var covariance dense.Matrix
	for from := 0; from < x.Cols; from += evaluatedRows {
		to := min(from+evaluatedRows, x.Cols)
		writeBells(&covariance, x.ColRange(from, to), p.sites, siteSquares)
		p.kernel.Shape.apply(covariance.Data)
		values.ColRange(from, to).AddDots(1, p.weights, covariance)
	}
	return values
}

// Rescale sets the process to factor·(process − shift).
func (p *Process) Rescale(shift, factor float64) {
	floats.AddConst(-shift, p.means)
	floats.Scale(factor, p.means)
	floats.Scale(factor, p.weights.Data)
}
