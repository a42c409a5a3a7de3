package train

import (
	"context"
	"iter"
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/optim"
)

// Objective is a network's loss on a problem, as the solvers of package optim
// want it. It writes the parameters that it is given into the network.
type Objective struct {
	ctx     context.Context
	network models.Network
	// stripes are the rows in parts, for idle threads to take. Their number
	// does not depend on the threads, so neither does the order of any sum.
	stripes []Problem
}

const (
	// Each stripe has a JᵀJ of its own to clear and add. So their number is
	// bounded, grows only as the root of the rows, and leaves each some work.
	maxStripes           = 16
	rowsPerSquaredStripe = 200
	leastStripeWork      = 20_000 // rows × parameters
	// stripeAlignment is a multiple of the width of every matrix kernel.
	stripeAlignment = 24
)

// NewObjective returns the loss of n on p. Its loops run on ctx's threads.
func NewObjective(ctx context.Context, n models.Network, p Problem) *Objective {
	rows := p.Rows()
	count := 1
	for count < maxStripes && rows >= rowsPerSquaredStripe*count*count && rows*n.Size() >= leastStripeWork*count {
		count *= 2
	}
	firstRow := func(stripe int) int {
		aligned := (rows*stripe/count + stripeAlignment - 1) / stripeAlignment * stripeAlignment
		return min(aligned, rows)
	}
	o := &Objective{ctx: ctx, network: n, stripes: make([]Problem, count)}
	for i := range o.stripes {
		o.stripes[i] = p.rowRange(firstRow(i), firstRow(i+1))
	}
	return o
}

// NewSolver returns a Levenberg-Marquardt solver that starts from n's weights, with no penalty.
func NewSolver(ctx context.Context, n models.Network, p Problem) *optim.Solver {
	return optim.NewSolver(NewObjective(ctx, n, p), n.Params())
}

// Cost returns the loss at some parameters.
func (o *Objective) Cost(params []float64) float64 { return o.CostGradient(nil, params) }

// CostGradient returns the loss, and writes its gradient unless that is nil.
func (o *Objective) CostGradient(gradient, params []float64) float64 {
	o.network.SetParams(params)
	losses := make([]float64, len(o.stripes))
	gradients := dense.New(len(o.stripes), len(gradient))
	parallel.Each(o.ctx, len(o.stripes), func(i int) {
		for b := range o.forward(o.stripes[i]) {
			losses[i] += b.rows.Loss(b.predictions)
			if gradient != nil {
				b.rows.Gradient(&b.byScore, b.predictions)
				b.pass.AddGradient(gradients.Row(i), b.byScore)
			}
		}
	})
	clear(gradient)
	for _, part := range gradients.RowSlices() {
		floats.Add(gradient, part)
	}
	return floats.Sum(losses)
}

// Linearise yields the Gauss-Newton model, a block of the Jacobian and its residuals at a time.
// For a likelihood of one term, they come in the order of the rows.
func (o *Objective) Linearise(params []float64, yield func(jacobian dense.Matrix, residuals []float64) bool) {
	for _, part := range o.Parts(params) {
		for jacobian, residuals := range part {
			if !yield(jacobian, residuals) {
				return
			}
		}
	}
}

// Parts returns that model in parts, which threads may run at once.
func (o *Objective) Parts(params []float64) []optim.RowBlocks {
	o.network.SetParams(params)
	parts := make([]optim.RowBlocks, len(o.stripes))
	for i, stripe := range o.stripes {
		parts[i] = o.linearised(stripe)
	}
	return parts
}

func (o *Objective) linearised(stripe Problem) optim.RowBlocks {
	return func(yield func(dense.Matrix, []float64) bool) {
		for b := range o.forward(stripe) {
			for term := range stripe.Likelihood.Terms() {
				if !yield(b.linearise(term)) {
					return
				}
			}
		}
	}
}

// block is a few rows on their way through the network, with the buffers that they need.
type block struct {
	rows        Problem
	pass        *models.Pass
	predictions dense.Matrix

	linked    dense.Matrix // the storage of predictions
	byScore   dense.Matrix // a derivative by each score, which the pass takes back to the parameters
	jacobian  dense.Matrix
	residuals [dense.BlockSize]float64
}

var spareBlocks = sync.Pool{New: func() any { return new(block) }}

// forward yields the rows a block at a time, each with its predictions.
func (o *Objective) forward(p Problem) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		b := spareBlocks.Get().(*block)
		b.pass = models.NewPass(o.network)
		for from, to := range dense.Blocks(p.Rows()) {
			b.rows = p.rowRange(from, to)
			b.pass.Forward(b.rows.X)
			b.predictions = p.Likelihood.Link(&b.linked, b.pass.Outputs)
			if !yield(b) {
				break
			}
		}
		b.pass.Release()
		b.rows = Problem{} // or the pool would keep the table in memory
		spareBlocks.Put(b)
	}
}

// linearise returns one term of the block's Gauss-Newton model.
func (b *block) linearise(term int) (jacobian dense.Matrix, residuals []float64) {
	rows := b.rows.Rows()
	residuals = b.residuals[:rows]
	b.byScore.Resize(b.rows.Outputs(), rows)
	b.rows.Likelihood.GaussNewton(b.byScore, residuals, term, b.predictions, b.rows.Y)

	roots := b.rows.rootWeights()
	scaleColumns(b.byScore, roots)
	scaleColumns(dense.RowVector(residuals), roots)

	b.jacobian.Resize(b.pass.Network.Size(), rows)
	b.pass.Jacobian(b.jacobian, b.byScore)
	return b.jacobian, residuals
}
