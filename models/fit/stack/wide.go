package stack

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// wideNetwork is one in training. It sees some of the features, each times its scale.
type wideNetwork struct {
	trainer *train.Adam
	rate    float64
	// member is its number in the progress, which shows its error on some of its training rows.
	member      int
	shown, held train.Problem

	features    []int
	scales      []float64
	allFeatures int

	slots []models.Slot
	// penaltyScale turns a penalty in nats into one on the loss of one row.
	penaltyScale float64
}

func newWideNetwork(d *design, fold int, kind wideKind) *wideNetwork {
	rng := d.stream(kind.stream, fold)
	p := d.folds[fold].Train
	w := &wideNetwork{features: train.LeadingFeatures(p.X, p.Y, mostWideFeatures), allFeatures: p.Features()}
	w.scales = dense.Pick(d.scales, w.features)
	w.held = w.view(d.folds[fold].Held)
	w.penaltyScale = 1 / (d.noisePrecision * d.rows.TotalWeight())

	p = w.view(p)
	n, rate := kind.start(p, rng)
	w.rate = rate
	w.member = kind.stream*len(d.folds) + fold
	w.shown = p.Sample(rng, shownRows)
	w.slots = n.Slots()
	w.trainer = train.NewAdam(n, p.Shuffled(rng))
	return w
}

// view returns the rows as the network sees them.
func (w *wideNetwork) view(p train.Problem) train.Problem {
	x := p.X.PickRows(w.features)
	for j, scale := range w.scales {
		floats.Scale(scale, x.Row(j))
	}
	return p.WithX(x)
}

// whole returns the network over all the features, as they are.
func (w *wideNetwork) whole(n models.Network) models.Network {
	return n.Rescaled(w.scales).Embed(w.features, w.allFeatures)
}

// trainWideNetworks trains one on each fold, from a random start. Many units
// that move together find what no unit gains alone, such as a rule over several inputs.
func trainWideNetworks(d *design, kind wideKind) family {
	networks := make([]*wideNetwork, len(d.folds))
	for i := range networks {
		networks[i] = newWideNetwork(d, i, kind)
	}
	best := bestStage(d, networks)

	members := make([]scorer, len(networks))
	parallel.Each(d.job.Context, len(networks), func(i int) {
		w := networks[i]
		rows := w.view(d.rows).Shuffled(d.stream(kind.stream, i))
		best.trainers[i].SetRows(rows)
		best.trainers[i].Run(d.job.Context, w.cooling(int(allRowsSteps*float64(best.steps)), allRowsRate*w.rate))
		trained := best.trainers[i].Network
		d.report(w.member, trained, w.shown.ErrorOf(trained), 1)
		members[i] = w.whole(trained)
	})
	return family{members: members, heldScores: best.heldScores}
}

// stage is the networks after some steps, once they have been cooled.
type stage struct {
	steps      int
	trainers   []*train.Adam
	heldScores dense.Matrix
}

// bestStage is early stopping. The networks train at the full rate, and from time to time a copy of each is cooled
// and judged. All stop together, since the held rows of one fold are too few to say when.
func bestStage(d *design, networks []*wideNetwork) stage {
	allSteps := wideSteps * math.Sqrt(max(float64(d.rows.Rows()), leastWideRows)/wideStepsRows)
	var best stage
	leastError := math.Inf(1)
	done := 0
	for _, share := range stageShares {
		next := advance(d, networks, done, int(share*allSteps), share)
		if d.job.Context.Err() != nil {
			return next
		}
		done = next.steps
		heldError := temperedError(d.held, next.heldScores)
		if best.trainers == nil || heldError < stageSlack*leastError {
			best = next
			leastError = min(heldError, leastError)
		} else if done > stagePatience*best.steps {
			break
		}
	}
	return best
}

// advance trains the networks from one step to another, which is a share of all that they may take.
func advance(d *design, networks []*wideNetwork, from, to int, share float64) stage {
	ctx := d.job.Context
	next := stage{steps: to, trainers: make([]*train.Adam, len(networks))}
	heldScores := make([]dense.Matrix, len(networks))
	parallel.Each(ctx, len(networks), func(i int) {
		w := networks[i]
		fullRate := func(float64) float64 { return w.rate }
		w.trainer.Run(ctx, train.Course{Steps: to - from, Rate: fullRate, Penalise: w.penalise})
		next.trainers[i] = w.trainer.Fork()
		next.trainers[i].Run(ctx, w.cooling(int(coolingSteps*float64(to)), w.rate))
		cooled := next.trainers[i].Network
		heldScores[i] = cooled.Evaluate(w.held.X)
		d.report(w.member, cooled, w.shown.ErrorOf(cooled), share)
	})
	next.heldScores = sideBySide(heldScores)
	return next
}

// temperedError forgives a classifier too much confidence, which its weight in the stack will mend.
func temperedError(held train.Problem, scores dense.Matrix) float64 {
	least := held.MeanError(scores)
	if held.Classes() == 0 {
		return least
	}
	for _, confidence := range temperings {
		tempered := scores.Clone()
		floats.Scale(confidence, tempered.Data)
		least = min(least, held.MeanError(tempered))
	}
	return least
}

// cooling is a course whose rate falls evenly to 0.
func (w *wideNetwork) cooling(steps int, rate float64) train.Course {
	return train.Course{Steps: steps, Rate: func(done float64) float64 { return rate * (1 - done) }, Penalise: w.penalise}
}

// penalise is a lasso on the input weights, which switches idle inputs off, and a slight weight decay on all.
func (w *wideNetwork) penalise(slopes, params []float64, _ float64) {
	for i, slot := range w.slots {
		slopes[i] = w.penaltyScale * wideDecay * math.Abs(params[i])
		if slot.Role == unit.Sensitivity {
			slopes[i] += w.penaltyScale * wideLasso
		}
	}
}
