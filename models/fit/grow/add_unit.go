package grow

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// addUnit takes the most promising proposal of each kind, trains it beside the
// present units, and keeps the one with the higher evidence.
func (g *Grower) addUnit(ctx context.Context, rng *rand.Rand) error {
	r := residualsOf(g.Network, g.Problem)
	g.stackTrialFeatures(r.unitValues)

	var best *train.Trainer
	g.TrialScores = nil
	for _, proposals := range propose(r, g.Prior.Metric(), rng) {
		trial, err := g.try(ctx, g.mostPromising(proposals, r))
		if err != nil {
			return err
		}
		kind := proposals.Kind
		g.TrialScores = append(g.TrialScores, fit.Score{Label: kind.Label(), Family: kind.Family(), Value: trial.LogEvidence})
		if best == nil || trial.LogEvidence > best.LogEvidence {
			best = trial
		}
	}

	present := g.Network.Units()
	newUnit := best.Network.Blocks[1]
	g.Network.Weights = best.Network.Weights.ColRange(0, present).Clone()
	g.Network.Bias = best.Network.Bias
	g.Network = g.Network.With(newUnit, best.Network.Weights.ColRange(present, present+1))
	return nil
}

// mostPromising returns the proposal with the largest gain, less part of what the prior charges for its input weights.
func (g *Grower) mostPromising(proposals unit.Block, r residuals) unit.Block {
	values := proposals.ValuesIn(&g.candidateValues, g.Problem.X)
	gains := r.gains(values, r.unitValues, g.Prior.OutputRidge())
	inputWeights := proposals.Field(0)
	for k := range gains {
		for j, w := range inputWeights.Row(k) {
			gains[k] -= weightChargeShare * g.Prior.Input[j] * w * w / 2 / g.Prior.NoisePrecision
		}
	}
	return proposals.Select([]int{floats.MaxIdx(gains)})
}

// stackTrialFeatures fills the matrix on which units are tried. From the top it has the
// active features, the values of the present units, and a row for those of the unit on trial.
// The present units are thus computed once, and stay fixed in every trial.
func (g *Grower) stackTrialFeatures(unitValues dense.Matrix) {
	features := len(g.active)
	g.trialFeatures.Resize(features+unitValues.Rows+1, g.Problem.Rows())
	g.trialFeatures.RowRange(0, features).Copy(g.Problem.X)
	g.trialFeatures.RowRange(features, features+unitValues.Rows).Copy(unitValues)
}

// try trains one new unit, and all the output weights. The present units must not move,
// so the trial sees their values as further features, which train.GivenUnits passes
// straight to the outputs. Its network has two blocks: those, and the new unit.
func (g *Grower) try(ctx context.Context, candidate unit.Block) (*train.Trainer, error) {
	features := len(g.active)
	present := g.Network.Units()
	candidateRow := features + present
	g.trialFeatures.RowRange(candidateRow, candidateRow+1).Copy(candidate.Values(g.Problem.X))

	// Output weights come first: while the new one is zero, only the prior would move the unit.
	outputWeights := g.Network.Weights.Beside(dense.New(g.Problem.Outputs(), 1))
	trial := &train.Trainer{
		Network: train.OutputLayer(outputWeights, g.Network.Bias),
		Prior:   g.Prior,
		Problem: g.Problem.WithX(g.trialFeatures.RowRange(features, candidateRow+1)),
		Damping: train.NearlyUndamped,
	}
	if err := trial.Train(ctx, trialOutputSchedule); err != nil {
		return nil, err
	}

	trial.Problem = g.Problem.WithX(g.trialFeatures.RowRange(0, candidateRow))
	trial.Network.Inputs = candidateRow
	trial.Network.Blocks = []unit.Block{train.GivenUnits(present, candidateRow), candidate}
	trial.Damping = 0
	return trial, trial.Train(ctx, trialSchedule)
}
