package hybrid

import (
	"fmt"
	"math"
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
)

// member is one of the networks that are merged, over all features.
type member struct {
	network models.Network
	prior   train.Prior
	// leftOut holds its scores for rows that it did not train on, or estimates of them.
	leftOut dense.Matrix
}

// memberPlan says which member to grow, and how.
type memberPlan struct {
	index    int
	minUnits int
	// openingUnits is how many random sigmoids it starts with, or 0.
	openingUnits int
	// replayed marks the one member whose growth the replay shows.
	replayed bool
}

// growMember grows a member on p, or on a sample if p is large. It also returns the rows of that sample, ascending.
func growMember(job *fit.Job, p train.Problem, plan memberPlan) (*grower, []int, error) {
	rng := job.MemberStream(plan.index)
	rows := dense.Sample(rng, p.Rows(), maxMemberRows/max(p.Classes()/classesPerRowCost, 1))
	g, err := grow(job.Context, p.WithRows(rows), growth{
		rng:          rng,
		sparse:       isLastOfEvery(sparsePeriod, plan.index) && p.Features() > fewFeatures,
		openingUnits: plan.openingUnits,
		minUnits:     plan.minUnits,
		report: func(g *grower) {
			done := 1 - math.Pow(growthDecay, float64(g.Network.Units()))
			job.Progress.Step(plan.index, g.Network, g.MeanError(), done)
			if plan.replayed {
				recordGrowth(job.Replay, g)
			}
		},
	})
	return g, rows, err
}

func isLastOfEvery(period, index int) bool { return index%period == period-1 }

func recordGrowth(replay *fit.Recorder, g *grower) {
	const text = "One of the networks grows to %s. Its newest is the candidate with the higher log evidence."
	replay.Record(fit.Frame{
		Kind:    "unit",
		Text:    fmt.Sprintf(text, message.Count(g.Network.Units(), "unit")),
		Scores:  g.trialScores,
		Network: new(g.wholeNetwork()),
	})
}

// settle gives a member that has stopped growing its last training.
func (g *grower) settle(job *fit.Job, index int) error {
	if err := g.Train(job.Context, lastSchedule); err != nil {
		return err
	}
	job.Progress.Step(index, g.Network, g.MeanError(), 1)
	return nil
}

// member returns the grown network over all features. The prior switches off those that are not active.
func (g *grower) member(leftOut dense.Matrix) member {
	prior := g.Prior
	prior.Input = slices.Repeat([]float64{math.Inf(1)}, g.all.Features())
	for j, feature := range g.active {
		prior.Input[feature] = g.Prior.Input[j]
	}
	return member{network: g.wholeNetwork(), prior: prior, leftOut: leftOut}
}

func (g *grower) wholeNetwork() models.Network {
	return overAllFeatures(g.Network, g.active, g.all.Features())
}

// overAllFeatures turns a network over the listed features into one over all of them, which ignores the rest.
func overAllFeatures(n models.Network, features []int, all int) models.Network {
	const ignored = -1
	from := slices.Repeat([]int{ignored}, all)
	for j, feature := range features {
		from[feature] = j
	}
	return n.Remap(from)
}
