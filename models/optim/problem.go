package optim

import (
	"iter"

	"basislab/models/dense"
)

// Problem is a cost with a Gauss-Newton model: ½‖r‖² for least squares, or
// any cost whose gradient is Jᵀr and whose Hessian is near JᵀJ.
type Problem interface {
	// Cost may be NaN or infinite; such a step is rejected.
	Cost(params []float64) float64
	// Linearise yields J and r in blocks of rows until yield returns false.
	// A block of J has a row per parameter and a column per residual, and
	// yield may overwrite it.
	Linearise(params []float64, yield func(jacobian dense.Matrix, residuals []float64) bool)
}

// RowBlocks yields J and r in blocks of rows, as [Problem.Linearise] does.
type RowBlocks = iter.Seq2[dense.Matrix, []float64]

// Divisible is a problem whose rows several threads can linearise at once.
type Divisible interface {
	// Parts divides the rows. The division must not depend on the number of threads.
	Parts(params []float64) []RowBlocks
}

// partsOf returns a problem's parts, or the whole problem as one part.
func partsOf(problem Problem, params []float64) []RowBlocks {
	if divisible, ok := problem.(Divisible); ok {
		return divisible.Parts(params)
	}
	whole := func(yield func(dense.Matrix, []float64) bool) { problem.Linearise(params, yield) }
	return []RowBlocks{whole}
}
