package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/optim"
)

// miss is an answer for a row that was not trained on, or an estimate of one, with the size of its error.
type miss struct{ answer, size float64 }

func missesOf(answers, y []float64) []miss {
	misses := make([]miss, len(answers))
	for r, answer := range answers {
		misses[r] = miss{answer, math.Abs(answer - y[r])}
	}
	return misses
}

func answersOf(misses []miss) []float64 {
	answers := make([]float64, len(misses))
	for r, m := range misses {
		answers[r] = m.answer
	}
	return answers
}

const (
	// maxMissRows is plenty to fix a quantile.
	maxMissRows = 20_000
	// manyRowsPerWeight makes the mean leverage 5% at most, so that how it varies among the rows hardly matters.
	manyRowsPerWeight = 20
	// maxLeverageSize bounds the parameters for which JᵀJ is formed once, for the leverages.
	maxLeverageSize = 1500
	// heldOutParts is the number of parts of the rows, of which one is held out.
	heldOutParts = 5
)

// leaveOneOutMisses estimates the leave-one-out errors of a regression that
// was trained to its minimum on d, under the prior p. A row's residual grows by
// 1/(1 − leverage). It returns nil for a network that is too large for that.
func leaveOneOutMisses(ctx context.Context, n models.Network, d data, p prior, rng *rand.Rand) ([]miss, error) {
	if misses := meanLeverageMisses(n, d, rng); misses != nil {
		return misses, nil
	}
	if n.Size() > maxLeverageSize {
		return nil, nil
	}
	solver := optim.NewSolver(newObjective(ctx, n, d), n.Params())
	solver.Negligible = negligibleCurvature
	p.penalties(solver.Penalty, n.Slots())
	trained := learner{network: n, data: d}
	answers, err := trained.leaveOneOut(ctx, solver)
	return missesOf(answers, d.y.Row(0)), err
}

// meanLeverageMisses gives each row the mean leverage, parameters/rows, as
// generalised cross-validation does. It returns nil unless the rows far outnumber the parameters.
func meanLeverageMisses(n models.Network, d data, rng *rand.Rand) []miss {
	if d.rows() < manyRowsPerWeight*n.LiveSize() {
		return nil
	}
	leverage := float64(n.LiveSize()) / float64(d.rows())
	sample := d.sample(rng, maxMissRows)
	misses := missesOf(n.Evaluate(sample.x).Data, sample.y.Row(0))
	for r := range misses {
		misses[r].size /= 1 - leverage
	}
	return misses
}

// holdOut splits the rows at random.
func (d data) holdOut(rng *rand.Rand) fold {
	order := rng.Perm(d.rows())
	held := min(max(d.rows()/heldOutParts, 1), maxMissRows)
	return fold{train: d.withRows(order[held:]), held: d.withRows(order[:held])}
}

// heldOutMisses serves a recipe that has no estimate of its own. It fits again
// without some of the rows, and returns the errors on those.
func (r *Recipe) heldOutMisses(j *job) ([]miss, error) {
	j.progress.advance("Measuring the interval on held-out rows", membersShare)
	f := j.data.holdOut(j.stream(intervalStream))
	found, err := r.fit(&job{ctx: j.ctx, data: f.train, settings: j.settings, seed: j.seed})
	if err != nil {
		return nil, err
	}
	answers := found.network.Evaluate(found.sphere.Apply(f.held.x))
	return missesOf(answers.Data, f.held.y.Row(0)), nil
}

// leftOutAnswers returns a grown network's answer for each of the judged rows,
// none of which it saw: for a row that it trained on, the leave-one-out estimate.
func (g *grower) leftOutAnswers(ctx context.Context, solver *optim.Solver, x dense.Matrix, judged []int) ([]float64, error) {
	leftOut, err := g.leaveOneOut(ctx, solver)
	if err != nil {
		return nil, err
	}
	answers := g.network.Evaluate(x.PickRows(g.active)).Data
	for i, row := range judged {
		if at, trained := slices.BinarySearch(g.rows, row); trained {
			answers[i] = leftOut[at]
		}
	}
	return answers, nil
}
