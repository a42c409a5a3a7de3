package fit

import (
	"context"
	"math"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/optim"
	"basislab/models/unit"
)

// maxNewtonSize is the most parameters for which JᵀJ is formed; L-BFGS takes the rest.
const maxNewtonSize = 600

// negligibleCurvature leaves idle weights out of JᵀJ. A Gaussian has two for
// each input that it ignores.
const negligibleCurvature = 0.05

// roughNoise is the precision of a target up to which JᵀJ may be formed in single precision.
const roughNoise = 5000

// stepWork estimates the floating-point operations of one Levenberg-Marquardt step.
func stepWork(n models.Network, d data) float64 {
	size := float64(n.Size())
	return size * size * (float64(d.rows()*max(d.y.Rows-1, 1)) + size/2)
}

// refine trains n's weights in place under a fixed prior, with about the
// effort of so many Levenberg-Marquardt steps.
func refine(ctx context.Context, n models.Network, d data, p prior, steps int) error {
	if n.Size() > maxNewtonSize || d.y.Rows > maxGrownClasses {
		return refineByDescent(ctx, n, d, p, 8*steps)
	}
	solver := optim.NewSolver(newObjective(ctx, n, d), n.Params())
	p.penalties(solver.Penalty, n.Slots())
	solver.Tolerance, solver.Negligible = 1e-6, negligibleCurvature
	solver.Rough = p.noise < roughNoise
	_, err := solver.Run(ctx, steps)
	n.SetParams(solver.Params)
	return err
}

func refineByDescent(ctx context.Context, n models.Network, d data, p prior, steps int) error {
	return descend(ctx, n, d, p.penalties(make([]float64, n.Size()), n.Slots()), make([]float64, n.Size()), steps, nil)
}

// descend trains n's weights in place by L-BFGS, on the cost plus
// ½Σ penalty·(weight − anchor)². keepGoing, if not nil, is asked after each
// step, when n holds that step's weights.
func descend(ctx context.Context, n models.Network, d data, penalties, anchor []float64, steps int, keepGoing func(step int) bool) error {
	o, params := newObjective(ctx, n, d), n.Params()
	search := optim.LBFGS{Steps: steps, Scale: naturalSteps(n, d, penalties)}
	search.CostGradient = func(gradient, params []float64) float64 {
		cost := o.CostGradient(gradient, params)
		for i, w := range params {
			gradient[i] += penalties[i] * (w - anchor[i])
			cost += penalties[i] * (w - anchor[i]) * (w - anchor[i]) / 2
		}
		return cost
	}
	if keepGoing != nil {
		search.Continue = func(step int, params []float64) bool {
			n.SetParams(params)
			return keepGoing(step)
		}
	}
	err := search.Run(ctx, params)
	n.SetParams(params)
	return err
}

// naturalSteps returns 1/√curvature for each parameter. The diagonal of JᵀJ is
// estimated from some rows, then drawn towards the mean for the parameter's
// role, as a unit that covers none of those rows shows no curvature.
func naturalSteps(n models.Network, d data, penalties []float64) []float64 {
	const chunk, chunks = 32, 16
	curvatures, pass, seen := make([]float64, n.Size()), models.Pass{Network: n}, 0
	var jacobian, probabilities dense.Matrix
	for from := 0; from < d.rows(); from += max(chunk, d.rows()/chunks) {
		x := d.x.ColRange(from, min(from+chunk, d.rows()))
		pass.Forward(x)
		answers, mix := d.answers(&probabilities, pass.Outputs), dense.New(d.outputs(), x.Cols)
		for o := range mix.Rows {
			for r, p := range answers.Row(o) {
				if mix.Set(o, r, 1); d.classifies() { // varied signs cancel the terms across outputs
					mix.Set(o, r, math.Copysign(math.Sqrt(p*(1-p)), math.Sin(float64((o+1)*(r+from+7)))))
				}
			}
		}
		jacobian.Resize(len(curvatures), x.Cols)
		pass.Jacobian(jacobian, mix)
		for i := range curvatures {
			curvatures[i] += simd.Dot(jacobian.Row(i), jacobian.Row(i))
		}
		seen += x.Cols
	}
	var sums, counts [unit.OutputBias + 1]float64
	slots := n.Slots()
	for i, s := range slots {
		sums[s.Role] += curvatures[i]
		counts[s.Role]++
	}
	for i, s := range slots {
		curvature := (curvatures[i] + 0.3*sums[s.Role]/counts[s.Role]) * float64(d.rows()) / float64(seen)
		curvatures[i] = 1 / math.Sqrt(curvature+penalties[i]+1e-9)
	}
	return curvatures
}
