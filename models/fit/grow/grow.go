package grow

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
)

// Grower is a network that is built unit by unit.
type Grower struct {
	// Trainer holds the network, its prior and its problem, over the active features alone.
	train.Trainer
	// all is that problem over every feature, and active lists the active ones, ascending.
	all    train.Problem
	active []int
	// TrialScores are the evidence of the candidates for the newest unit.
	TrialScores []fit.Score

	probes          dense.Matrix // of every feature; see probesOf
	candidateValues dense.Matrix // a buffer
	trialFeatures   dense.Matrix // a buffer
}

// Grow adds units for as long as the estimated risk falls, and returns the
// network of its last worthwhile fall. It calls report after each round.
func Grow(ctx context.Context, p train.Problem, rng *rand.Rand, report func(*Grower)) (*Grower, error) {
	g := newGrower(p)
	if err := g.addUnitsAndTrain(ctx, rng); err != nil {
		return nil, err
	}
	report(g)
	best := g.snapshot()
	worthwhileGain := leastGain + leastGainPerRow*p.TotalWeight()

	for idleRounds := 0; !g.isFinished(idleRounds); {
		g.dropDeadUnits()
		g.winsorise(p)
		g.reviseInputs()
		if err := g.addUnitsAndTrain(ctx, rng); err != nil {
			return nil, err
		}
		report(g)

		idleRounds++
		if g.Risk() < best.Risk()-worthwhileGain {
			best = g.snapshot()
			idleRounds = 0
		}
	}
	return best, nil
}

// newGrower returns the constant network, with its first inputs active.
func newGrower(p train.Problem) *Grower {
	constant := models.NewNetwork(0, p.Outputs())
	constant.Bias = p.ConstantScores()
	g := &Grower{all: p}
	g.Network = constant
	g.Prior = train.NewPrior(0)
	g.Problem = p.WithFeatures(nil)
	g.activateFirstInputs()
	return g
}

// Whole returns the network over all the problem's features.
func (g *Grower) Whole() models.Network { return g.Network.Embed(g.active, g.all.Features()) }

// Settle gives a network that has stopped growing its last training, on rows that may be more than it grew on.
func (g *Grower) Settle(ctx context.Context, p train.Problem) error {
	g.Problem = p.WithFeatures(g.active)
	g.Problem = g.Problem.Winsorised(g.Network.Evaluate(g.Problem.X))
	return g.Train(ctx, lastSchedule)
}

// snapshot returns a copy that later rounds do not change.
func (g *Grower) snapshot() *Grower {
	return &Grower{Trainer: g.Clone(), all: g.all, active: g.active}
}

func (g *Grower) isFinished(idleRounds int) bool {
	return idleRounds >= patience || g.Network.Size() > maxGrownSize || g.MeanError() < train.ExactError
}

func (g *Grower) addUnitsAndTrain(ctx context.Context, rng *rand.Rand) error {
	for range 1 + g.Network.Units()/unitsPerExtraUnit {
		if err := g.addUnit(ctx, rng); err != nil {
			return err
		}
	}
	return g.Train(ctx, roundSchedule)
}

// dropDeadUnits removes the units that the prior has flattened, which would only cost time. The bias takes their mean.
func (g *Grower) dropDeadUnits() {
	var alive []int
	rows := g.Problem.TotalWeight()
	for k, values := range g.Network.Values(g.Problem.X).RowSlices() {
		mean, deviation := stat.PopMeanStdDev(values, g.Problem.Weights)
		weights := g.Network.Weights.Col(k)
		effect := deviation * floats.Norm(weights, 2)
		if effect*effect*g.Prior.NoisePrecision*rows > deadEffect {
			alive = append(alive, k)
		} else {
			floats.AddScaled(g.Network.Bias, mean, weights)
		}
	}
	g.Network = g.Network.Select(alive)
}

// winsorise draws the outliers among the original targets in towards the
// present network, so that the next units do not chase them.
func (g *Grower) winsorise(original train.Problem) {
	g.all = original.Winsorised(g.Network.Evaluate(g.Problem.X))
	g.Problem.Y = g.all.Y
}
