package fit

import (
	"context"
	"math"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/optim"
	"basislab/models/unit"
)

// prior is a zero-mean Gaussian on the weights, as precisions.
type prior struct {
	// input has one precision for each input, shared by its sigmoid weights and
	// metric entries. A large one switches the input off.
	input []float64
	// role holds the precision of every other parameter, by its role.
	role [unit.OutputBias + 1]float64
	// noise is the precision of the target, and 1 for classes.
	noise float64
}

func newPrior(inputs int) prior {
	p := prior{input: slices.Repeat([]float64{max(1, float64(inputs)/4)}, inputs), noise: 1}
	p.role[unit.Position], p.role[unit.Offset] = 0.5, 0.25
	p.role[unit.OutputWeight], p.role[unit.OutputBias] = 0.25, 0.01
	return p
}

func (p prior) clone() prior {
	p.input = slices.Clone(p.input)
	return p
}

func (p *prior) precision(s models.Slot) *float64 {
	if s.Role == unit.Sensitivity {
		return &p.input[s.Input]
	}
	return &p.role[s.Role]
}

// penalties writes each parameter's weight decay, on the scale of the cost.
func (p *prior) penalties(dst []float64, slots []models.Slot) []float64 {
	for i, s := range slots {
		dst[i] = *p.precision(s) / p.noise
	}
	return dst
}

// leastNoise is the smallest noise variance believed of a standardised target.
const leastNoise = 1e-10

// learner trains a network and its prior together, in MacKay's evidence
// framework (Neural Computation 4, 1992).
type learner struct {
	network models.Network
	prior   prior
	data    data

	// These describe the end of the last training.
	cost       float64
	evidence   float64   // its logarithm, up to a constant
	determined []float64 // γ of each input: how many of its weights the data determine
	freedom    float64   // γ of the whole network
	damping    float64
}

func (l learner) clone() learner {
	l.network, l.prior = l.network.Clone(), l.prior.clone()
	return l
}

// train runs rounds of Levenberg-Marquardt steps. If adapt is set, each round
// ends by re-estimating the prior. It returns the solver at the final weights.
func (l *learner) train(ctx context.Context, rounds, steps int, adapt bool) (*optim.Solver, error) {
	slots := l.network.Slots()
	solver := optim.NewSolver(newObjective(ctx, l.network, l.data), l.network.Params())
	solver.Tolerance, solver.Negligible, solver.Damping = tolerance(l.data), negligibleCurvature, l.damping
	for range rounds {
		l.prior.penalties(solver.Penalty, slots)
		if err := l.runRound(ctx, solver, steps); err != nil {
			return nil, err
		}
		l.cost, l.damping, l.evidence = solver.Cost(), solver.Damping, math.Inf(-1)
		posterior := solver.Posterior()
		if posterior == nil {
			break
		}
		l.evidence = l.logEvidence(solver, posterior.LogDet())
		if adapt {
			l.reestimate(solver, slots, posterior.Variances())
		}
	}
	l.network.SetParams(solver.Params)
	return solver, nil
}

// runRound takes at most so many steps, and ends with JᵀJ in float64, since the
// evidence, the variances and the leverages come from it. On public tables
// float32 moved the log evidence by up to 2 nats, and some variances threefold.
func (l *learner) runRound(ctx context.Context, solver *optim.Solver, steps int) error {
	solver.Rough = l.prior.noise < roughNoise
	stop, err := solver.Run(ctx, steps-1)
	if err != nil {
		return err
	}
	solver.Rough = false
	if stop != optim.StepLimit {
		return solver.Sharpen(ctx)
	}
	_, err = solver.Run(ctx, 1)
	return err
}

// tolerance ends a round when a step gains a small fraction of a nat.
func tolerance(d data) float64 { return 0.2 / float64(d.rows()) }

// logEvidence is Laplace's approximation, with the noise variance at its best value:
//
//	−(n/2)·ln(cost + penalty) − ½ ln det(JᵀJ + Λ) + ½ ln det Λ
//
// For classes the first term is −(cost + penalty).
func (l *learner) logEvidence(solver *optim.Solver, logDet float64) float64 {
	objective, evidence := solver.Cost(), -logDet/2
	for i, w := range solver.Params {
		objective += solver.Penalty[i] * w * w / 2
		evidence += math.Log(solver.Penalty[i]) / 2
	}
	if l.data.classifies() {
		return evidence - objective
	}
	n := float64(l.data.rows())
	return evidence - n/2*math.Log(objective+n*leastNoise)
}

// reestimate applies MacKay's rule α ← γ/Σw² to each precision, where
// γ = Σ(1 − Λ·variance) counts the weights that the data determine.
func (l *learner) reestimate(solver *optim.Solver, slots []models.Slot, variances []float64) {
	type sums struct{ determined, squares float64 }
	inputs, total := make([]sums, len(l.prior.input)), 0.0
	var roles [len(l.prior.role)]sums
	for i, s := range slots {
		group := &roles[s.Role]
		if s.Role == unit.Sensitivity {
			group = &inputs[s.Input]
		}
		determined := max(1-solver.Penalty[i]*variances[i], 0)
		group.determined += determined
		group.squares += solver.Params[i] * solver.Params[i]
		total += determined
	}
	move := func(precision *float64, wanted, least, most float64) {
		if !math.IsNaN(wanted) {
			*precision = min(max(wanted, *precision/10, least), *precision*10, most)
		}
	}
	l.determined, l.freedom = make([]float64, len(inputs)), total
	for j, g := range inputs {
		l.determined[j] = g.determined
		move(&l.prior.input[j], g.determined/g.squares, 1e-3, 1e8)
	}
	// One imagined weight of the starting size steadies the groups that have few.
	start := newPrior(0)
	for _, role := range []unit.Role{unit.Position, unit.Offset, unit.OutputWeight} {
		move(&l.prior.role[role], (roles[role].determined+1)/(roles[role].squares+1/start.role[role]), 1e-3, 100)
	}
	if !l.data.classifies() {
		move(&l.prior.noise, max(float64(l.data.rows())-total, 1)/(2*solver.Cost()), 1, 1/leastNoise)
	}
}

// risk estimates the log loss on new rows, summed over as many as there are
// training rows, by charging for each determined weight: generalised
// cross-validation for a regression, and Akaike's criterion for classes.
func (l *learner) risk() float64 {
	n, charge := float64(l.data.rows()), 1.4*l.freedom // more than 1, since each unit was picked from many
	if l.data.classifies() {
		return l.cost + charge
	}
	return n/2*math.Log(l.cost+n*leastNoise) - n*math.Log(max(1-charge/n, 0.01))
}

// leaveOneOut estimates a regression's answer for each row had it been left
// out, from the linearised network: the residual grows by 1/(1 − leverage).
func (l *learner) leaveOneOut(ctx context.Context, solver *optim.Solver) ([]float64, error) {
	if err := solver.Linearise(ctx); err != nil {
		return nil, err
	}
	posterior := solver.Posterior()
	answers := make([]float64, 0, l.data.rows())
	newObjective(ctx, l.network, l.data).Linearise(solver.Params, func(jacobian dense.Matrix, residuals []float64) bool {
		leverages := make([]float64, len(residuals))
		if posterior != nil {
			leverages = posterior.Leverages(jacobian)
		}
		for r, residual := range residuals {
			answers = append(answers, l.data.y.At(0, len(answers))+residual/max(1-leverages[r], 0.05))
		}
		return ctx.Err() == nil
	})
	return answers, ctx.Err()
}
