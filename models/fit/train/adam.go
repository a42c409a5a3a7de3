package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Adam trains a network on a few rows at a time. It suits one that is too wide for Newton's steps, and a
// penalty on each weight's size, which it applies by soft thresholding, so that idle weights are exactly 0.
//
// Source: Kingma and Ba (2015), Adam: a method for stochastic optimization.
// Cost: O(parameters·BatchRows) a step.
type Adam struct {
	Network models.Network

	rows    Problem // shuffled
	nextRow int
	// means and squares are the moving averages of each parameter's gradient, and of its square.
	means, squares []float64
	steps          int
}

// Course is a stretch of training. Its functions get the share of its steps that are done.
type Course struct {
	Steps int
	Rate  func(done float64) float64
	// Penalise writes the slope of each parameter's penalty by its size, on the scale of one row's loss.
	Penalise func(slopes, params []float64, done float64)
}

const (
	// BatchRows is a multiple of the width of every matrix kernel.
	BatchRows = 96
	// The averages forget at these rates. That of the squares is quick, since the gradient falls fast in so few steps.
	meanMemory, squareMemory = 0.9, 0.97
	// leastGradient keeps a weight that hardly matters from taking full steps.
	leastGradient = 1e-6
	// penaltyPeriod is how many steps share the penalty's slopes, and a look at the context.
	penaltyPeriod = 8
)

// NewAdam prepares to train n in place, on rows that are in a random order.
func NewAdam(n models.Network, shuffled Problem) *Adam {
	return &Adam{Network: n, rows: shuffled, means: make([]float64, n.Size()), squares: make([]float64, n.Size())}
}

// Shuffled returns the rows in a random order.
func (p Problem) Shuffled(rng *rand.Rand) Problem { return p.WithRows(rng.Perm(p.Rows())) }

// Fork returns a trainer that goes on from the same state with a network of its own.
func (a *Adam) Fork() *Adam {
	fork := *a
	fork.Network = a.Network.Clone()
	fork.means = slices.Clone(a.means)
	fork.squares = slices.Clone(a.squares)
	return &fork
}

// SetRows makes the training go on with other rows, which are in a random order.
func (a *Adam) SetRows(shuffled Problem) { a.rows = shuffled }

// Run takes the course's steps, or fewer if ctx ends.
func (a *Adam) Run(ctx context.Context, course Course) {
	params := a.Network.Params()
	gradient := make([]float64, len(params))
	slopes := make([]float64, len(params))
	pass := models.NewPass(a.Network)
	defer pass.Release()
	var x, linked, byScore dense.Matrix
	meanWeight := a.rows.TotalWeight() / float64(a.rows.Rows())

	for step := range course.Steps {
		done := float64(step) / float64(course.Steps)
		if step%penaltyPeriod == 0 {
			if ctx.Err() != nil {
				return
			}
			course.Penalise(slopes, params, done)
		}
		batch := a.nextBatch()
		// The kernels read a batch several times, which is quicker once its features lie side by side.
		x.Resize(batch.Features(), batch.Rows())
		x.Copy(batch.X)
		pass.Forward(x)
		batch.Gradient(&byScore, batch.Likelihood.Link(&linked, pass.Outputs))
		clear(gradient)
		pass.AddGradient(gradient, byScore)
		a.move(params, gradient, slopes, 1/(meanWeight*float64(batch.Rows())), course.Rate(done))
		a.Network.SetParams(params)
	}
}

// nextBatch goes round the rows in turn, so that each counts equally often.
func (a *Adam) nextBatch() Problem {
	rows := a.rows.Rows()
	if rows <= BatchRows {
		return a.rows
	}
	start := a.nextRow % rows
	a.nextRow = start + BatchRows
	if a.nextRow <= rows {
		return a.rows.rowRange(start, a.nextRow)
	}
	wrapped := make([]int, BatchRows)
	for i := range wrapped {
		wrapped[i] = (start + i) % rows
	}
	return a.rows.WithRows(wrapped)
}

// move takes one step. perRow turns the batch's gradient into that of one row.
func (a *Adam) move(params, gradient, slopes []float64, perRow, rate float64) {
	a.steps++
	// The averages start from 0, and these shares of them have been filled since.
	meanShare := 1 - math.Pow(meanMemory, float64(a.steps))
	rootSquareShare := math.Sqrt(1 - math.Pow(squareMemory, float64(a.steps)))
	step := simd.AdamStep{
		PerRow:     perRow,
		MeanPace:   1 - meanMemory,
		SquarePace: 1 - squareMemory,
		MeanFactor: 1 / meanShare,
		Rate:       rootSquareShare * rate,
		Floor:      rootSquareShare * leastGradient,
	}
	step.Apply(params, a.means, a.squares, gradient, slopes)
}
