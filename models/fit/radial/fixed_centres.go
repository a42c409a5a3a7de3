package radial

import (
	"math/rand/v2"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// placement is a way to choose where Gaussians go.
type placement struct {
	// place chooses at most so many.
	place func(p train.Problem, units int, rng *rand.Rand) layout
	// usesTarget marks one that looks at the target, and onRows one whose centres are rows.
	usesTarget, onRows bool
}

// layout returns some placed Gaussians, with their widths times a factor.
type layout func(widening float64) unit.Block

// Each size is tried with each widening, and each of those with each ridge.
var (
	fixedSizes     = []int{4, 8, 16, 32, 64, 128, 256}
	fixedWidenings = []float64{0.5, 1, 2, 4, 8}
	fixedRidges    = []float64{1e-7, 1e-4, 1e-2, 1}
)

const (
	// The search ends after sizePatience sizes that fail to bring the error down to sizeGain of the best.
	sizePatience, sizeGain = 2, 0.995
	// From leastRowsToHoldOut, a placement that uses the target is judged on a quarter of the rows that it did not see.
	leastRowsToHoldOut = 20
)

// train is a recipe's Train.
func (pl placement) train(job *fit.Job) (*fit.Outcome, error) {
	return pl.search(job, fit.Units.Int(job))
}

// search chooses the width, the ridge and, if units is 0, the size, by leave-one-out error.
func (pl placement) search(job *fit.Job, units int) (*fit.Outcome, error) {
	sizes := fixedSizes
	if units > 0 {
		sizes = []int{units}
	}
	rng := job.MemberStream(0)
	p := job.Problem.Sample(rng, train.TrainingRows)
	split := train.Split{Train: dense.Indices(p.Rows()), Held: dense.Indices(p.Rows())}
	if pl.usesTarget && p.Rows() >= leastRowsToHoldOut { // a row that helped to place the centres is not truly left out
		split = p.HoldOut(rng, p.Rows()/4)
	}
	fold := p.Fold(split)

	best := train.Unsolved()
	idleSizes := 0
	for i := 0; i < len(sizes) && idleSizes < sizePatience; i++ {
		job.Progress.Advance("Placing the centres", float64(i)/float64(len(sizes)))
		placed := pl.place(fold.Train.Sample(rng, train.SearchRows), sizes[i], rng)
		f, err := bestOf(job, fixedWidenings, func(widening float64) train.RidgeFit {
			return fitAndJudge(placed(widening), p, split.Held, fold.Held)
		})
		if err != nil {
			return nil, err
		}
		idleSizes++
		if f.Risk < sizeGain*best.Risk {
			best, idleSizes = f, 0
		}
	}
	if !best.Solved() {
		return nil, fit.ErrOverflow
	}
	if pl.onRows {
		return outcomeOnRows(best, fold.Held)
	}
	return fit.OutcomeOf(best, fold.Held)
}

// fitAndJudge fits the output weights on all of p. The fit's LeftOut and Risk are those of the judged rows alone.
func fitAndJudge(units unit.Block, p train.Problem, judgedRows []int, judged train.Problem) train.RidgeFit {
	f := train.Ridge(units.Values(p.X), p.Labels(), p.Sampling, fixedRidges...)
	f.Units = []unit.Block{units}
	if f.Solved() {
		f.LeftOut = f.LeftOut.PickCols(judgedRows)
		f.Risk = judged.DistanceFromLabels(f.LeftOut)
	}
	return f
}
