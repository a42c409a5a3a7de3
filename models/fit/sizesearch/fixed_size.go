package sizesearch

import (
	"context"
	"math"
	"slices"

	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/kernel"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

const (
	// maxRounds bounds the training. A round has newtonSteps of Levenberg-Marquardt, or descentSteps of L-BFGS.
	maxRounds, newtonSteps, descentSteps = 25, 5, 12
	// Training ends after patience rounds in which the risk has not fallen by leastGain nats.
	patience, leastGain = 3, 0.5

	// The opening has openingRounds of openingSteps. In one of its two tries,
	// the prior waits for waitingRounds, and claims a noise precision of at least waitingNoisePrecision.
	openingRounds, openingSteps          = 5, 6
	waitingRounds, waitingNoisePrecision = 3, 100
)

// reporter is told of a network after each round, and of how far its training has come.
type reporter func(n models.Network, done float64)

// trainFixedSize fits a network's output weights, then trains all its weights.
func trainFixedSize(job *fit.Job, member int, p train.Problem, n models.Network) (*train.Trainer, error) {
	outputs, err := train.FitOutputs(job.Context, p.WithX(n.Values(p.X)))
	if err != nil {
		return nil, err
	}
	n.Weights, n.Bias = outputs.Network.Weights, outputs.Network.Bias
	t := &train.Trainer{Network: n, Problem: p, Prior: priorAround(n, outputs.Prior.NoisePrecision)}
	if curve, ok := kernel.CleanCurve(job.Context, p); ok {
		t.KnownNoisePrecision = 1 / curve.Noise
	}

	reportAs := func(text string) reporter {
		return func(n models.Network, done float64) {
			job.Progress.Step(member, n, p.ErrorOf(n), done)
			job.Replay.Record(fit.Frame{Kind: "train", Text: text, Network: &n})
		}
	}
	reportStart := reportAs("The units are placed, and only their output weights are fitted.")
	reportRound := reportAs("All weights take another round of training.")
	reportStart(n, 0)

	if !train.NewtonPays(n, p) {
		return t, descend(job.Context, t, reportRound)
	}
	if p.Likelihood.IsLeastSquares() { // its noise precision is learned, and can be learned wrongly at the start
		if t, err = open(job.Context, t, reportRound); err != nil {
			return nil, err
		}
	}
	return t, trainUntilIdle(job.Context, t, reportRound)
}

// priorAround returns a prior under which the network's hidden weights are typical.
func priorAround(n models.Network, noisePrecision float64) train.Prior {
	params := n.Params()
	var squares, counts train.PerRole
	for i, slot := range n.Slots() {
		squares[slot.Role] += params[i] * params[i]
		counts[slot.Role]++
	}
	// One imagined weight of size 1 serves a role that has none.
	precision := func(role unit.Role) float64 { return (counts[role] + 1) / (squares[role] + 1) }

	prior := train.NewPrior(n.Inputs)
	prior.NoisePrecision = noisePrecision
	prior.Input = slices.Repeat([]float64{precision(unit.Sensitivity)}, n.Inputs)
	prior.Role[unit.Offset] = precision(unit.Offset)
	prior.Role[unit.Position] = precision(unit.Position)
	prior.Role[unit.OutputWeight] = min(precision(unit.OutputWeight), prior.Role[unit.OutputWeight])
	return prior
}

// open takes the first rounds twice. A prior that adapts at once may take all
// that the start misses for noise, and flatten the units for good; one that waits
// may let them chase real noise. The evidence chooses.
func open(ctx context.Context, start *train.Trainer, report reporter) (*train.Trainer, error) {
	adapting, err := openingStates(ctx, start.Clone(), 0)
	if err != nil {
		return nil, err
	}
	confident := start.Clone()
	confident.Prior.NoisePrecision = max(confident.Prior.NoisePrecision, waitingNoisePrecision)
	waiting, err := openingStates(ctx, confident, waitingRounds)
	if err != nil {
		return nil, err
	}

	const last = openingRounds - 1
	states := adapting
	if waiting[last].LogEvidence > adapting[last].LogEvidence {
		states = waiting
	}
	for _, state := range states {
		report(state.Network, 0)
	}
	return &states[last], nil
}

// openingStates returns the state after each round of an opening in whose first rounds the prior is fixed.
func openingStates(ctx context.Context, t train.Trainer, fixedRounds int) ([]train.Trainer, error) {
	states := make([]train.Trainer, openingRounds)
	for round := range states {
		if err := t.Train(ctx, train.Schedule{Rounds: 1, Steps: openingSteps, FixedPrior: round < fixedRounds}); err != nil {
			return nil, err
		}
		states[round] = t.Clone()
	}
	return states, nil
}

// trainUntilIdle trains the weights and the prior for as long as the risk falls.
func trainUntilIdle(ctx context.Context, t *train.Trainer, report reporter) error {
	leastRisk := math.Inf(1)
	idleRounds := 0
	for round := 1; round <= maxRounds && idleRounds < patience; round++ {
		if err := t.Train(ctx, train.Schedule{Rounds: 1, Steps: newtonSteps}); err != nil {
			return err
		}
		idleRounds++
		if t.Risk() < leastRisk-leastGain {
			leastRisk = t.Risk()
			idleRounds = 0
		}
		report(t.Network, float64(round)/maxRounds)
	}
	return nil
}

// descend trains by L-BFGS under the prior as it stands.
func descend(ctx context.Context, t *train.Trainer, report reporter) error {
	const steps = maxRounds * descentSteps
	descent := train.Descent{Steps: steps, Penalties: t.Prior.Penalties(t.Network)}
	descent.Continue = func(step int) bool {
		if step%descentSteps == 0 {
			report(t.Network, float64(step)/steps)
		}
		return true
	}
	return descent.Run(ctx, t.Network, t.Problem)
}
