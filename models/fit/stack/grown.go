package stack

import (
	"fmt"
	"math"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/grow"
	"basislab/models/fit/train"
)

// growNetworks grows one on each fold. They find the few units, and the inputs, that the rows prove.
func growNetworks(d *design) (family, error) {
	members := make([]scorer, len(d.folds))
	heldScores := make([]dense.Matrix, len(d.folds))
	err := d.job.Parallel(len(d.folds), func(i int) error {
		g, err := growOnFold(d, i)
		if err != nil {
			return err
		}
		// The held rows are scored first. Only then does the last training take them in.
		heldScores[i] = g.Whole().Evaluate(d.folds[i].Held.X)
		if err := g.Settle(d.job.Context, d.rows); err != nil {
			return err
		}
		d.report(i, g.Network, g.MeanError(), 1)
		members[i] = g.Whole()
		return nil
	})
	if err != nil {
		return family{}, err
	}
	return family{members: members, heldScores: sideBySide(heldScores)}, nil
}

func growOnFold(d *design, fold int) (*grow.Grower, error) {
	rng := d.stream(firstNetworkStream, fold)
	return grow.Grow(d.job.Context, d.folds[fold].Train.Sample(rng, train.SearchRows), rng, func(g *grow.Grower) {
		d.report(fold, g.Network, g.MeanError(), 1-math.Pow(growthDecay, float64(g.Network.Units())))
		if fold == 0 {
			recordGrowth(d.job.Replay, g)
		}
	})
}

func recordGrowth(replay *fit.Recorder, g *grow.Grower) {
	const text = "One of the networks grows to %s. Its newest is the candidate with the higher log evidence."
	replay.Record(fit.Frame{
		Kind:    "unit",
		Text:    fmt.Sprintf(text, message.Count(g.Network.Units(), "unit")),
		Scores:  g.TrialScores,
		Network: new(g.Whole()),
	})
}
