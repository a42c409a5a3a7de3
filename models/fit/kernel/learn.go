package kernel

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/internal/simd"
	"basislab/models/optim"
)

// Search is how to learn a kernel.
type Search struct {
	// Start is the first guess, and gives the shape.
	Start Kernel
	// Steps bounds those of L-BFGS, which cost O(rows³) each.
	Steps int
	// LeastGain, in nats, ends the search once a few steps together gain no more.
	LeastGain float64
	// Pull is the precision of a prior that holds the logarithms of the metric together, in the start's proportions.
	Pull float64
	// LeastRidge keeps the covariance positive definite in float64.
	LeastRidge float64
}

const (
	// maxLogarithm keeps a wild step of the line search from overflowing.
	maxLogarithm = 10
	// patience is the steps over which the gain is measured.
	patience = 3
)

// Learned is a kernel, with what some rows say of it.
type Learned struct {
	Kernel
	// Loss is the negative log marginal likelihood, in nats and less a constant.
	Loss float64
	// Signal is the likeliest variance of the process. That of the noise is Ridge times it.
	Signal float64
}

// Learn returns the kernel under which the problem's labels are likeliest. Its only error is ctx's.
func (s Search) Learn(ctx context.Context, p train.Problem) (Learned, error) {
	e := newEvidence(s, p)
	logs := make([]float64, p.Features()+1)
	descent := optim.LBFGS{CostGradient: e.loss, Steps: s.Steps, Scale: slices.Repeat([]float64{1}, len(logs))}
	var losses []float64
	descent.Continue = func(int, []float64) bool {
		losses = append(losses, e.last.Loss)
		return len(losses) <= patience || losses[len(losses)-1-patience]-e.last.Loss > s.LeastGain
	}
	err := descent.Run(ctx, logs)
	return e.judge(logs), err
}

func newEvidence(s Search, p train.Problem) *evidence {
	e := &evidence{Search: s, problem: p}
	e.y, _ = train.Centred(p.Labels(), p.Weights)
	return e
}

func (e *evidence) judge(logs []float64) Learned {
	if !slices.Equal(logs, e.lastLogs) {
		e.loss(make([]float64, len(logs)), logs)
	}
	return e.last
}

// evidence is the marginal likelihood, over the logarithms of the factors on the start's metric and then on its ridge.
type evidence struct {
	Search
	problem train.Problem
	y       dense.Matrix

	// last is what the last evaluation found, at lastLogs.
	last     Learned
	lastLogs []float64

	covariance, slopes dense.Matrix // buffers
	factor             dense.Cholesky
}

func (e *evidence) kernelAt(logs []float64) Kernel {
	k := e.Start
	k.Metric = slices.Clone(k.Metric)
	for j := range k.Metric {
		k.Metric[j] *= math.Exp(min(logs[j], maxLogarithm))
	}
	k.Ridge = min(k.Ridge*math.Exp(logs[len(k.Metric)]), math.Exp(maxLogarithm)) + e.LeastRidge
	return k
}

// loss returns the negative log marginal likelihood, with the signal's variance at its best value, and writes its gradient:
//
//	(n/2)·ln(yᵀA⁻¹y) + ½ ln det A,  where A = K + diag(ridges).
//
// Its derivative is ½ Σ M ⊙ ∂A, with M = A⁻¹ − n·ααᵀ/(yᵀα) and α = A⁻¹y.
// The indicators of several classes are far from independent, so together they count as one label.
func (e *evidence) loss(gradient, logs []float64) float64 {
	clear(gradient)
	k := e.kernelAt(logs)
	e.last = Learned{Kernel: k, Loss: math.Inf(1)}
	e.lastLogs = slices.Clone(logs)
	x := k.scaled(e.problem.X)
	writeBells(&e.covariance, x, x, x.ColumnSquares())
	e.slopes.Resize(x.Cols, x.Cols)
	e.slopes.Copy(e.covariance)
	k.Shape.apply(e.covariance.Data)
	k.Shape.slope().apply(e.slopes.Data)
	ridges := k.ridges(e.problem)
	if !e.factor.Factor(e.covariance, ridges) {
		return math.Inf(1)
	}

	alpha := e.y.Clone()
	for _, row := range alpha.RowSlices() {
		e.factor.Solve(row)
	}
	n := float64(x.Cols)
	misfit := floats.Dot(alpha.Data, e.y.Data) + math.SmallestNonzeroFloat32 // a sample's labels may all be equal
	m := e.factor.Inverse()
	m.AddTransposedProduct(-n/misfit, alpha, alpha)

	for r, ridge := range ridges {
		gradient[x.Rows] += m.At(r, r) * ridge * (1 - e.LeastRidge/k.Ridge) / 2
	}
	simd.MulAffine(m.Data, m.Data, e.slopes.Data, 1, 0)
	subtractMetricTerms(gradient, m, x)
	e.last.Signal = misfit / n
	e.last.Loss = (n*math.Log(misfit)+e.factor.LogDet())/2 + e.addPull(gradient, logs[:x.Rows])
	return e.last.Loss
}

// subtractMetricTerms takes ½ Σ_ab M_ab·(x_aj − x_bj)² from each gradient_j.
// M is symmetric, so that sum is Σ_a x_aj·(x_aj·Σ_b M_ab − (xM)_aj), which needs no pairs.
func subtractMetricTerms(gradient []float64, m, x dense.Matrix) {
	mixed := dense.New(x.Rows, x.Cols)
	mixed.AddProduct(1, x, m)
	for a, row := range m.RowSlices() {
		rowSum := floats.Sum(row)
		for j := range x.Rows {
			gradient[j] -= x.At(j, a) * (x.At(j, a)*rowSum - mixed.At(j, a))
		}
	}
}

// addPull adds the prior's gradient, and returns its loss.
func (e *evidence) addPull(gradient, logs []float64) (loss float64) {
	mean := stat.Mean(logs, nil)
	for j, value := range logs {
		gradient[j] += e.Pull * (value - mean)
		loss += e.Pull * (value - mean) * (value - mean) / 2
	}
	return loss
}
