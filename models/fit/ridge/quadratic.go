package ridge

import (
	"math/rand/v2"

	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/sizesearch"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// SquareMLP is Flake's square-unit MLP. Its units start as plain sigmoids.
var SquareMLP = &fit.Recipe{
	Name:     "smlp",
	Summary:  "Sigmoids of the inputs and their squares, so that a unit can be a step or a bump.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    startAlongRandomDirections(unit.SquareSigmoid, 1).Train,
}

// HigherOrder is the network of second-order units. They too start as plain sigmoids.
var HigherOrder = &fit.Recipe{
	Name:     "higher-order",
	Summary:  "Sigmoids of the inputs and all their pairwise products.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Limit:    limitHigherOrder,
	Train:    sizesearch.Starter(startHigherOrder).Train,
}

// startHigherOrder gives each unit a block, since a block has one matrix of products.
func startHigherOrder(_ *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block {
	blocks := make([]unit.Block, units)
	for k := range blocks {
		blocks[k] = randomRidges(unit.QuadraticSigmoid, 1, p, 1, rng)
	}
	return blocks
}

// maxPairWork bounds rows × features² × classes. Many classes take about
// three units each, and every unit sees every pair on every row.
const maxPairWork = 2e7

func limitHigherOrder(job *fit.Job) error {
	p := job.Problem
	work := min(p.Rows(), train.TrainingRows) * p.Features() * p.Features() * p.Classes()
	if p.HasManyClasses() && work > maxPairWork {
		return message.Errorf("would take minutes on %d rows of %d features and %d classes", p.Rows(), p.Features(), p.Classes())
	}
	return sizesearch.LimitPairs(job)
}
