package train

import (
	"context"
	"math"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/optim"
)

// Descent is training by L-BFGS, on the loss plus ½Σ penalty·weight².
type Descent struct {
	Steps int
	// Penalties has an entry for each parameter. Nil is all zeros.
	Penalties []float64
	// Continue, if not nil, is asked after each step, when the network holds that step's weights.
	Continue func(step int) bool
}

// Run trains n's weights in place. Its only error is ctx's.
func (d Descent) Run(ctx context.Context, n models.Network, p Problem) error {
	if d.Penalties == nil {
		d.Penalties = make([]float64, n.Size())
	}
	objective := NewObjective(ctx, n, p)
	search := optim.LBFGS{Steps: d.Steps, Scale: naturalSteps(n, p, d.Penalties)}
	search.CostGradient = func(gradient, params []float64) float64 {
		cost := objective.CostGradient(gradient, params)
		for i, weight := range params {
			gradient[i] += d.Penalties[i] * weight
			cost += d.Penalties[i] * weight * weight / 2
		}
		return cost
	}
	if d.Continue != nil {
		search.Continue = func(step int, params []float64) bool {
			n.SetParams(params)
			return d.Continue(step)
		}
	}
	params := n.Params()
	err := search.Run(ctx, params)
	n.SetParams(params)
	return err
}

const (
	// The curvatures are measured on so many runs of rows, spread over the table.
	curvatureRuns, curvatureRunRows = 16, 32
	// roleShare of the mean curvature of a parameter's role is added to its own,
	// since a unit that covers none of those rows shows no curvature.
	roleShare = 0.3
	// leastStepCurvature keeps the step of a parameter that nothing holds finite.
	leastStepCurvature = 1e-9
)

// naturalSteps returns 1/√curvature for each parameter: a diagonal preconditioner.
func naturalSteps(n models.Network, p Problem, penalties []float64) []float64 {
	curvatures, measuredWeight := sampledCurvatures(n, p)
	slots := n.Slots()
	var sums, counts PerRole
	for i, slot := range slots {
		sums[slot.Role] += curvatures[i]
		counts[slot.Role]++
	}
	totalWeight := p.TotalWeight()
	steps := make([]float64, len(slots))
	for i, slot := range slots {
		smoothed := curvatures[i] + roleShare*sums[slot.Role]/counts[slot.Role]
		overAllRows := smoothed * totalWeight / measuredWeight
		steps[i] = 1 / math.Sqrt(overAllRows+penalties[i]+leastStepCurvature)
	}
	return steps
}

// MeanCurvatures estimates the second derivative of one row's loss by each parameter.
func MeanCurvatures(n models.Network, p Problem) []float64 {
	curvatures, weight := sampledCurvatures(n, p)
	return dense.Scaled(1/weight, curvatures)
}

// sampledCurvatures returns the diagonal of JᵀJ over some of the rows, and the weight of those rows.
func sampledCurvatures(n models.Network, p Problem) (curvatures []float64, weight float64) {
	curvatures = make([]float64, n.Size())
	pass := models.Pass{Network: n}
	var jacobian, roots dense.Matrix
	for from := 0; from < p.Rows(); from += max(curvatureRunRows, p.Rows()/curvatureRuns) {
		run := p.rowRange(from, min(from+curvatureRunRows, p.Rows()))
		pass.Forward(run.X)
		roots.Resize(p.Outputs(), run.Rows())
		p.Likelihood.SketchHessian(roots, run.Predictions(pass.Outputs), from)
		scaleColumns(roots, run.rootWeights())

		jacobian.Resize(len(curvatures), run.Rows())
		pass.Jacobian(jacobian, roots)
		for i := range curvatures {
			curvatures[i] += simd.Dot(jacobian.Row(i), jacobian.Row(i))
		}
		weight += run.TotalWeight()
	}
	return curvatures, weight
}
