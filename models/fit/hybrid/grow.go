package hybrid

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

// grower is a network that is built unit by unit.
type grower struct {
	// Trainer holds the network, its prior and its problem, over the active features alone.
	train.Trainer
	// all is that problem over every feature, and active lists the active ones, ascending.
	all    train.Problem
	active []int
	// trialScores are the evidence of the candidates for the newest unit.
	trialScores []fit.Score

	probes          dense.Matrix // of every feature; see probesOf
	candidateValues dense.Matrix // a buffer
	trialFeatures   dense.Matrix // a buffer
}

// growth is how one network is to be grown.
type growth struct {
	rng *rand.Rand
	// sparse starts from the few inputs that clearly matter, and not from all.
	sparse bool
	// openingUnits is how many random sigmoids it starts with, or 0.
	openingUnits int
	// minUnits is the size to reach, whatever the risk.
	minUnits int
	// report is called after each round.
	report func(*grower)
}

// grow adds units for as long as the estimated risk falls, and returns the network of its last worthwhile fall.
func grow(ctx context.Context, p train.Problem, plan growth) (*grower, error) {
	g, err := begin(ctx, p, plan)
	if err != nil {
		return nil, err
	}
	plan.report(g)
	best := g.snapshot()
	worthwhileGain := leastGain + leastGainPerRow*p.TotalWeight()

	for idleRounds := 0; !g.isFinished(plan.minUnits, idleRounds); {
		if plan.minUnits == 0 {
			g.dropDeadUnits()
		}
		g.winsorise(p)
		g.reviseInputs()
		if err := g.addUnitsAndTrain(ctx, plan.rng); err != nil {
			return nil, err
		}
		plan.report(g)

		idleRounds++
		if best.Network.Units() < plan.minUnits || g.Risk() < best.Risk()-worthwhileGain {
			best = g.snapshot()
			idleRounds = 0
		}
	}
	return best, nil
}

// begin returns a network after its first round, which is the opening if the plan has one that works.
func begin(ctx context.Context, p train.Problem, plan growth) (*grower, error) {
	g := newGrower(p, plan.sparse)
	unitSize := len(g.active) + 1 + p.Outputs()
	units := min(plan.openingUnits, maxOpeningSize/unitSize)
	var err error
	if units > 1 {
		err = g.open(ctx, units, plan.rng)
	} else {
		err = g.addUnitsAndTrain(ctx, plan.rng)
	}
	if err != nil {
		return nil, err
	}
	if plan.openingUnits > 0 && g.DegreesOfFreedom > maxOpeningFreedom*p.TotalWeight() {
		plan.openingUnits = 0
		return begin(ctx, p, plan)
	}
	return g, nil
}

// newGrower returns the constant network, with its first inputs active.
func newGrower(p train.Problem, sparse bool) *grower {
	constant := models.NewNetwork(0, p.Outputs())
	constant.Bias = p.ConstantScores()
	g := &grower{all: p}
	g.Network = constant
	g.Prior = train.NewPrior(0)
	g.Problem = p.WithFeatures(nil)
	g.activateFirstInputs(sparse)
	return g
}

// snapshot returns a copy that later rounds do not change.
func (g *grower) snapshot() *grower {
	return &grower{Trainer: g.Clone(), all: g.all, active: g.active}
}

func (g *grower) isFinished(minUnits, idleRounds int) bool {
	if g.Network.Units() < minUnits {
		return false
	}
	return idleRounds >= patience || g.Network.Size() > maxGrownSize || g.MeanError() < train.ExactError
}

func (g *grower) addUnitsAndTrain(ctx context.Context, rng *rand.Rand) error {
	for range 1 + g.Network.Units()/unitsPerExtraUnit {
		if err := g.addUnit(ctx, rng); err != nil {
			return err
		}
	}
	return g.Train(ctx, roundSchedule)
}

// open starts the network with so many random sigmoids, and trains them together.
func (g *grower) open(ctx context.Context, units int, rng *rand.Rand) error {
	sigmoids := train.RandomSigmoids(g.Problem.X, units, rng)
	outputs, err := train.FitOutputs(ctx, g.Problem.WithX(sigmoids.Values(g.Problem.X)))
	if err != nil {
		return err
	}
	g.Network = g.Network.With(sigmoids, outputs.Network.Weights)
	g.Network.Bias = outputs.Network.Bias
	g.Prior.NoisePrecision = max(outputs.Prior.NoisePrecision, openingNoisePrecision)
	for _, schedule := range []train.Schedule{weakOpeningSchedule, openingSchedule, roundSchedule} {
		if err := g.Train(ctx, schedule); err != nil {
			return err
		}
	}
	return nil
}

// dropDeadUnits removes the units that the prior has flattened, which would only cost time. The bias takes their mean.
func (g *grower) dropDeadUnits() {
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
func (g *grower) winsorise(original train.Problem) {
	g.all = original.Winsorised(g.Network.Evaluate(g.Problem.X))
	g.Problem.Y = g.all.Y
}
