package fit

import (
	"context"
	"math"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/optim"
	"basislab/models/unit"
)

// trainBestSize trains the units that start gives. With units 0 it doubles
// their number for as long as the estimated risk falls.
func trainBestSize(j *job, all data, units int, start func(units int) []unit.Block) (*outcome, error) {
	sizes, d := []int{units}, all
	if all.y.Rows <= maxGrownClasses { // the search sees a sample, and its winner all the rows
		d = all.sample(j.stream(pruneStream), maxMemberRows)
	}
	if units == 0 {
		sizes = []int{2, 4, 8, 16, 32}
		if d.y.Rows > maxGrownClasses { // too many for the evidence to be computed
			sizes = []int{min(3*d.y.Rows, 100)}
		}
	}
	j.progress.start("Training", len(sizes))
	var best *learner
	var misses []miss
	for i, size := range sizes {
		n, recorded := models.NewNetwork(d.x.Rows, d.outputs(), start(size)...), len(j.replay)
		if best != nil && !newtonPays(n, d) {
			break
		}
		l, found, err := trainSingle(j, i, d, n)
		if err != nil {
			return nil, err
		}
		if best == nil || l.risk() < best.risk() { // only the winner's training is replayed
			best, misses, j.replay = l, found, j.replay[recorded:]
		} else if j.replay = j.replay[:recorded]; size > 4 {
			break
		}
	}
	if d.rows() < all.rows() {
		if err := refine(j.ctx, best.network, all, best.prior, int(min(max(2e10/stepWork(best.network, all), 3), 15))); err != nil {
			return nil, err
		}
		if !all.classifies() {
			misses, err := leaveOneOutMisses(j.ctx, best.network, all, best.prior, j.stream(intervalStream))
			return &outcome{network: best.network, misses: misses}, err
		}
	}
	return &outcome{network: best.network, misses: misses}, nil
}

func newtonPays(n models.Network, d data) bool {
	return n.Size() <= maxNewtonSize && stepWork(n, d) <= 2e9
}

// trainSingle fits a network's output weights, then trains all weights. For a
// regression it also returns the errors to expect.
func trainSingle(j *job, member int, d data, n models.Network) (*learner, []miss, error) {
	outputs, _, err := fitOutputs(j.ctx, data{x: n.Values(d.x), y: d.y}, true)
	if err != nil {
		return nil, nil, err
	}
	n.Weights, n.Bias = outputs.network.Weights, outputs.network.Bias
	l, text := &learner{data: d, network: n, prior: priorAround(n, outputs.prior.noise)}, "The units are placed, and only their output weights are fitted."
	report := func(done float64) {
		j.progress.step(member, l.network, d.errorOf(l.network.Evaluate(d.x)), done)
		j.record(Frame{Kind: "train", Text: text}, l.network)
		text = "All weights take another round of training."
	}
	report(0)
	const rounds = 25
	if !newtonPays(l.network, d) {
		if err := l.descendAlone(j.ctx, rounds, report); err != nil || d.classifies() {
			return l, nil, err
		}
		// The descent stops short of the minimum, where leverages would hold.
		return l, meanLeverageMisses(l.network, d, j.stream(intervalStream)), nil
	}
	if !d.classifies() {
		opening, err := l.open(j.ctx)
		if err != nil {
			return nil, nil, err
		}
		for _, *l = range opening {
			report(0)
		}
	}
	var solver *optim.Solver
	for round, idle, least := 1, 0, math.Inf(1); round <= rounds && idle < 3; round++ {
		if solver, err = l.train(j.ctx, 1, 5, true); err != nil {
			return nil, nil, err
		}
		if idle++; l.risk() < least-0.5 {
			idle, least = 0, l.risk()
		}
		report(float64(round) / rounds)
	}
	if d.classifies() {
		return l, nil, nil
	}
	answers, err := l.leaveOneOut(j.ctx, solver)
	return l, missesOf(answers, d.y.Row(0)), err
}

// open returns the states after each of a regression's first rounds. A prior
// that adapts at once may take all that the start misses for noise, and flatten
// the units for good; one that waits may let them chase real noise. The evidence chooses.
func (l *learner) open(ctx context.Context) ([]learner, error) {
	const rounds = 5
	var paths [2][]learner
	for way, waiting := range []int{0, 3} {
		trial := l.clone()
		if waiting > 0 {
			trial.prior.noise = max(trial.prior.noise, 100)
		}
		for round := range rounds {
			if _, err := trial.train(ctx, 1, 6, round >= waiting); err != nil {
				return nil, err
			}
			paths[way] = append(paths[way], trial.clone())
		}
	}
	if paths[1][rounds-1].evidence > paths[0][rounds-1].evidence {
		return paths[1], nil
	}
	return paths[0], nil
}

// descendAlone trains by L-BFGS under the prior as it stands.
func (l *learner) descendAlone(ctx context.Context, rounds int, report func(done float64)) error {
	const stepsPerRound = 12
	n := l.network
	steps := rounds * stepsPerRound
	penalties := l.prior.penalties(make([]float64, n.Size()), n.Slots())
	return descend(ctx, n, l.data, penalties, make([]float64, n.Size()), steps, func(step int) bool {
		if step%stepsPerRound == 0 {
			report(float64(step) / float64(steps))
		}
		return true
	})
}

// priorAround returns a prior under which the network's hidden weights are typical.
func priorAround(n models.Network, noise float64) prior {
	p, params := newPrior(n.Inputs), n.Params()
	var squares, counts [unit.OutputBias + 1]float64
	for i, s := range n.Slots() {
		squares[s.Role] += params[i] * params[i]
		counts[s.Role]++
	}
	precision := func(role unit.Role) float64 { return (counts[role] + 1) / (squares[role] + 1) }
	p.noise, p.input = noise, slices.Repeat([]float64{precision(unit.Sensitivity)}, n.Inputs)
	p.role[unit.Offset], p.role[unit.Position] = precision(unit.Offset), precision(unit.Position)
	p.role[unit.OutputWeight] = min(precision(unit.OutputWeight), p.role[unit.OutputWeight])
	return p
}

// Distil trains all the weights of a model, in place, to give the wanted scores on raw rows.
func Distil(ctx context.Context, model *models.Model, raw, wanted dense.Matrix) error {
	n, x, classes := model.Network, model.Features(raw), model.Classifies()
	d := data{x: x, y: wanted}
	if classes {
		d.y = dense.Matrix{}
		likelihood.Probabilities(&d.y, wanted)
	}
	if !newtonPays(n, d) {
		return descend(ctx, n, d, make([]float64, n.Size()), make([]float64, n.Size()), 200, nil)
	}
	// Converted weights differ by many powers of ten, so each is damped by its own curvature.
	solver := optim.NewSolver(newObjective(ctx, n, d), n.Params())
	solver.ScaleDamping, solver.Tolerance = true, 1e-5
	_, err := solver.Run(ctx, int(min(max(4e10/stepWork(n, d), 20), 100)))
	n.SetParams(solver.Params)
	return err
}
