package hybrid

import (
	"fmt"
	"math"
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/stack"
	"basislab/models/fit/train"
)

// deliver returns the student over all the job's features, with its residuals, in its place on the path. It learns from
// the real targets too if the teacher saw only a sample, has faults that are larger than the noise, or is out of its reach.
func (l *lesson) deliver(job *fit.Job, t *stack.Stack, student models.Network, path []models.Network) (*fit.Outcome, error) {
	residuals := residualsOf(t, l.excess(student))
	hasMoreToLearn := t.Rows.Rows() < job.Problem.Rows() || l.isPrecise() || l.isOutOfReach(student, t.Rows.Rows())
	student = student.Embed(l.features, job.Problem.Features())
	if hasMoreToLearn {
		student, residuals = trainOnAllRows(job, student, residuals)
	}

	var larger, smaller []models.Network
	for _, n := range path {
		n = n.Embed(l.features, job.Problem.Features())
		if n.Units() > student.Units() {
			larger = append(larger, n)
		} else if n.Units() < student.Units() {
			smaller = append(smaller, n)
		}
	}
	pruned := slices.Concat(larger, []models.Network{student})
	recordPruning(job.Replay, pruned)
	return &fit.Outcome{Network: student, Path: slices.Concat(pruned, smaller), Residuals: residuals}, job.Context.Err()
}

// isOutOfReach reports whether the teacher has detail that n cannot follow, as trees do on a map, while
// there are real rows in plenty. n then spends itself on that detail, and the rows are the better guide.
func (l *lesson) isOutOfReach(n models.Network, rows int) bool {
	return l.distance(n) > farShare*l.expectedError && rows >= rowsPerNumber*n.NeededSize()
}

// residualsOf returns the teacher's on its held rows, made larger by what a student adds to their mean error.
func residualsOf(teacher *stack.Stack, excess float64) []train.Residual {
	residuals := teacher.Held.Residuals(teacher.HeldScores.Data)
	factor := math.Sqrt(1 + excess/(teacher.Error+leastExpectedError))
	for r := range residuals {
		residuals[r].Size *= factor
	}
	return residuals
}

func recordPruning(replay *fit.Recorder, path []models.Network) {
	const merged = "A network of %s is trained to follow a weighted sum of networks, trees, a Gaussian process and a line."
	text := fmt.Sprintf(merged, message.Count(path[0].Units(), "unit"))
	replay.Record(fit.Frame{Kind: "merge", Text: text, Network: &path[0]})
	for _, n := range path[1:] {
		text := fmt.Sprintf("It is pruned to %s, and trained to follow that sum again.", message.Count(n.Units(), "unit"))
		replay.Record(fit.Frame{Kind: "prune", Text: text, Network: &n})
	}
}

// trainOnAllRows returns n after training on the real targets, with its zeros
// kept, and its residuals. Both stay as they are unless that helps.
func trainOnAllRows(job *fit.Job, n models.Network, residuals []train.Residual) (models.Network, []train.Residual) {
	if job.Context.Err() != nil {
		return n, residuals
	}
	job.Progress.Advance("Training on all rows", finishingFraction)
	used := n.UsedInputs()
	narrow := n.Remap(used)
	p := job.Problem.WithFeatures(used)
	winsorised := p.Winsorised(narrow.Evaluate(p.X))
	rng := job.Stream(fit.PruneStream)

	// The price is that of a prior, which so many rows all but outweigh.
	s := sparseTraining{ctx: job.Context, price: finishingNats * p.ErrorOf(narrow) / p.TotalWeight(), keepsZeros: true}
	s.needsFloat64 = p.ErrorOf(narrow) < leastFloat32Error
	var trained models.Network
	work := newtonWork(narrow, p)
	if work < mostFinishingWork {
		steps := min(max(slightFinishingWork/work, leastFinishingSteps), mostNewtonFinishingSteps)
		trained = s.byNewton(narrow, winsorised, int(steps))
	} else {
		steps := min(finishingEpochs*p.Rows()/train.BatchRows, mostFinishingSteps)
		trained = s.byAdam(narrow, winsorised.Shuffled(rng), course{steps: steps, rate: finishingRate, softness: lastSoftness})
	}
	if trained.Units() < n.Units() || !gainsOn(winsorised, narrow, trained) {
		return n, residuals
	}
	ofAllRows := train.MeanLeverageResiduals(trained, p, rng)
	if ofAllRows != nil {
		residuals = ofAllRows
	}
	return trained.Embed(used, n.Inputs), residuals
}

// gainsOn reports whether training on some rows lowered the error by more than following their noise would.
// It is generalised cross-validation, which multiplies the error by 1/(1 − numbers/rows)².
func gainsOn(p train.Problem, before, after models.Network) bool {
	freeShare := max(1-float64(after.NeededSize())/p.TotalWeight(), 0)
	return p.ErrorOf(after) < freeShare*freeShare*p.ErrorOf(before)
}
