package train

import (
	"context"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// given is a kind of unit whose values are simply the last features. With it
// the usual trainers fit output weights to values that are already known. It is
// never part of a finished model, and has no weights to differentiate.
type given struct{ unit.Kind }

func (given) Fields() []unit.Field { return nil }

func (given) Values(dst dense.Matrix, b unit.Block, x dense.Matrix) {
	dst.Copy(x.RowRange(x.Rows-b.Units, x.Rows))
}

// GivenUnits returns units whose values are the last of so many features.
func GivenUnits(units, features int) unit.Block {
	return unit.Block{Kind: given{}, Units: units, Inputs: features}
}

// IsGiven reports whether a block came from [GivenUnits].
func IsGiven(b unit.Block) bool { return b.Kind == given{} }

// OutputLayer returns the network that only weighs its features. It shares the weights, and copies the bias.
func OutputLayer(weights dense.Matrix, bias []float64) models.Network {
	features := weights.Cols
	return models.Network{
		Inputs:  features,
		Blocks:  []unit.Block{GivenUnits(features, features)},
		Weights: weights,
		Bias:    slices.Clone(bias),
	}
}

// NewOutputTrainer returns a trainer of a weight for each feature, and a bias, that starts from the constant model.
func NewOutputTrainer(p Problem) *Trainer {
	prior := NewPrior(0)
	prior.Role[unit.OutputWeight] = 1
	return &Trainer{
		Network: OutputLayer(dense.New(p.Outputs(), p.Features()), p.ConstantScores()),
		Prior:   prior,
		Problem: p,
		Damping: NearlyUndamped,
	}
}

const (
	// maxOutputWork is the cost of a Newton step above which output weights that need many such steps go to L-BFGS.
	maxOutputWork = 1e9
	// outputDescentSteps is how many steps it then takes.
	outputDescentSteps = 60
)

// outputSchedule is short, since the loss is convex and there are two precisions to find.
var outputSchedule = Schedule{Rounds: 5, Steps: 4}

// FitOutputs fits a weight to each feature, and a bias, under a ridge that the
// evidence chooses. Where Newton's steps would be too many and too costly, the ridge is 1.
func FitOutputs(ctx context.Context, p Problem) (*Trainer, error) {
	t := NewOutputTrainer(p)
	isLarge := t.Network.Size() > MaxNewtonSize || StepWork(t.Network, p) > maxOutputWork
	if isLarge && !p.Likelihood.IsLeastSquares() {
		descent := Descent{Steps: outputDescentSteps, Penalties: t.Prior.Penalties(t.Network)}
		return t, descent.Run(ctx, t.Network, p)
	}
	return t, t.Train(ctx, outputSchedule)
}
