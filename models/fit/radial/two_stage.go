package radial

import (
	"math/rand/v2"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/sizesearch"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// TwoStage is a hybrid whose Gaussians and sigmoids are fitted one after the other.
var TwoStage = &fit.Recipe{
	Name:     "two-stage",
	Summary:  "Gaussians on k-means centres first, then sigmoids on what they leave.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    fitTwoStages,
}

func fitTwoStages(job *fit.Job) (*fit.Outcome, error) {
	const anySize = 0
	first, err := onKMeans.search(job, anySize)
	if err != nil {
		return nil, err
	}
	// The first stage's scores join the features as fixed values, of which only the weight can change.
	p := job.Problem.WithX(job.Problem.X.Above(first.Network.Evaluate(job.Problem.X)))
	outcome, err := sizesearch.Search(job, p, fit.Units.Int(job), startSecondStage)
	if err != nil {
		return nil, err
	}
	outcome.Network = joinStages(first.Network, outcome.Network)
	return outcome, nil
}

func startSecondStage(job *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block {
	firstScores := train.GivenUnits(p.Outputs(), p.Features())
	sigmoids := train.RandomSigmoids(p.X.RowRange(0, job.Problem.Features()), units, rng)
	return []unit.Block{firstScores, sigmoids}
}

// joinStages makes one network of mix·(W₁·gaussians + b₁) + W₂·sigmoids + b₂.
func joinStages(first, second models.Network) models.Network {
	outputs := first.Outputs()
	mix := second.Weights.ColRange(0, outputs)
	sigmoidWeights := second.Weights.ColRange(outputs, second.Units())

	gaussianWeights := dense.New(outputs, first.Units())
	gaussianWeights.AddProduct(1, mix, first.Weights)
	bias := dense.From(outputs, 1, second.Bias).Clone()
	bias.AddProduct(1, mix, dense.From(outputs, 1, first.Bias))

	first.Weights, first.Bias = gaussianWeights, bias.Data
	return first.With(second.Blocks[1], sigmoidWeights)
}
