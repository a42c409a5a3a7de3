package prbfn

import (
	"fmt"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/regions"
)

// grow splits, again and again, the region whose split gains most. Its larger
// side keeps its unit, and the other gets a new one.
func (b *builder) grow() error {
	// splits[i] is how region i would be divided.
	newestRows := dense.Indices(b.problem.Rows())
	splits := []regions.Split{b.split(b.problem, newestRows)}
	var best sizeMet
	for {
		if err := b.addUnit(len(splits)-1, newestRows); err != nil {
			return err
		}
		trainingError := b.problem.ErrorOf(b.network)
		b.job.Progress.Step(0, b.network, trainingError, float64(len(splits))/float64(b.mostUnits()))
		best.consider(b.network, b.support(b.network).bic())

		region := greatestGain(splits)
		reason := b.reasonToStop(trainingError, len(splits), splits[region])
		if reason != "" {
			b.stop(reason, best)
			return nil
		}
		split := largerSideFirst(splits[region])
		b.recordSplit(split, region, len(splits))
		newestRows = split.Sides[1]
		splits[region] = b.split(b.problem, split.Sides[0])
		splits = append(splits, b.split(b.problem, newestRows))
	}
}

// sizeMet is the network with the highest BIC so far.
type sizeMet struct {
	network models.Network
	bic     float64
}

func (s *sizeMet) consider(n models.Network, bic float64) {
	if s.network.Units() == 0 || bic > s.bic {
		*s = sizeMet{network: n.Clone(), bic: bic}
	}
}

func greatestGain(splits []regions.Split) int {
	greatest := 0
	for i, s := range splits {
		if s.Gain > splits[greatest].Gain {
			greatest = i
		}
	}
	return greatest
}

// reasonToStop returns "" if the growth goes on.
func (b *builder) reasonToStop(trainingError float64, units int, next regions.Split) string {
	switch {
	case trainingError <= max(goalSetting.Float(b.job), train.ExactError):
		return "the error goal is met"
	case units >= b.mostUnits():
		return "the limit on units is reached"
	case next.Gain == 0:
		return "no region can be split with a gain"
	}
	return ""
}

// stop goes back to the best size met, if BIC is to choose.
func (b *builder) stop(reason string, best sizeMet) {
	if b.bayesian && b.pruning != pruneNothing && sizingSetting.Choice(b.job) == "bic" {
		b.network = best.network
		reason += fmt.Sprintf(". Of the sizes met, BIC prefers %d (%.1f)", best.network.Units(), best.bic)
	}
	b.record("stop", &b.network, "Growth ends: %s.", reason)
}

// largerSideFirst turns a split's plane round if need be.
func largerSideFirst(s regions.Split) regions.Split {
	if len(s.Sides[0]) < len(s.Sides[1]) {
		s.Sides[0], s.Sides[1] = s.Sides[1], s.Sides[0]
		s.W = dense.Scaled(-1, s.W)
		s.Theta = -s.Theta
	}
	return s
}

func (b *builder) recordSplit(s regions.Split, region, shed int) {
	frame := fit.Frame{
		Kind: "split",
		Text: b.describeSplit(b.problem, s, regionName(region), regionName(shed)),
		Cut:  &fit.Cut{Region: region, W: s.W, Theta: s.Theta},
	}
	for _, r := range s.Anchors { // those are rows of a sample, and the replay names rows of the task
		frame.Anchors = append(frame.Anchors, firstColumnAt(b.job.Problem.X, b.problem.X.Col(r)))
	}
	b.job.Replay.Record(frame)
}

func firstColumnAt(x dense.Matrix, point []float64) int {
	for r, first := range x.Row(0) {
		if first == point[0] && slices.Equal(x.Col(r), point) {
			return r
		}
	}
	return -1
}

// regionName counts A to Z, then A2 to Z2, and so on.
func regionName(region int) string {
	const letters = 26
	letter := string(rune('A' + region%letters))
	if region < letters {
		return letter
	}
	return fmt.Sprint(letter, region/letters+1)
}

// outputSteps are enough for the output weights, in which the loss is convex.
const outputSteps = 3

// trainAfterGrowth trains the network after it has gained a unit. One that is too
// large for Newton's steps waits until it has grown by a third.
func (b *builder) trainAfterGrowth() error {
	hasGrownByAThird := 3*b.network.Units() >= 4*b.trainedUnits
	newtonPays := train.NewtonPays(b.network, b.problem)
	if !newtonPays && !hasGrownByAThird {
		return nil
	}
	b.trainedUnits = b.network.Units()

	// Output weights come first: while the new one is zero, only the prior would move the unit.
	outputs := train.OutputLayer(b.network.Weights, b.network.Bias)
	unitValues := b.problem.WithX(b.network.Values(b.problem.X))
	if err := train.Refine(b.job.Context, outputs, unitValues, b.prior, outputSteps); err != nil {
		return err
	}
	b.network.Weights, b.network.Bias = outputs.Weights, outputs.Bias

	if err := b.train(b.network, changeSteps); err != nil {
		return err
	}
	if b.bayesian && b.pruning != pruneNothing && b.network.Inputs > 1 && newtonPays {
		return b.trim()
	}
	return nil
}
