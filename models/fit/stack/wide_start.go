package stack

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// wideKind is a family of wide networks.
type wideKind struct {
	// stream also numbers the family among the two that report their progress.
	stream int
	// start returns an untrained network for some rows, and the rate at which Adam should train it.
	start func(p train.Problem, rng *rand.Rand) (n models.Network, rate float64)
}

var (
	prototypes = wideKind{stream: firstNetworkStream, start: prototypeStart}
	sigmoids   = wideKind{stream: secondNetworkStream, start: sigmoidStart}
)

// sigmoidStart is random sigmoids, which find rules and trends.
func sigmoidStart(p train.Problem, rng *rand.Rand) (models.Network, float64) {
	n := models.NewNetwork(p.Features(), p.Outputs(), train.RandomSigmoids(p.X, wideSigmoids, rng))
	copy(n.Bias, p.ConstantScores())
	return n, sigmoidRate
}

// prototypeStart is a round Gaussian on each cluster of each class, with a vote for that class.
// A table with more rows and classes gets more of them, which are narrower and move more slowly.
func prototypeStart(p train.Problem, rng *rand.Rand) (models.Network, float64) {
	count := max(prototypesPerRoot*math.Sqrt(float64(p.Rows()*p.Likelihood.Terms())), leastPrototypes)
	crowding := count / leastPrototypes
	metric := cluster.Normalised(p.X, cluster.Euclidean(p.Features()))
	floats.Scale(prototypeSharpness*math.Pow(crowding, sharpnessPower), metric)

	n := models.NewNetwork(p.Features(), p.Outputs())
	copy(n.Bias, p.ConstantScores())
	classes := p.RowsByClass()
	perClass := int(math.Ceil(count / float64(len(classes))))
	for class, rows := range classes {
		if len(rows) == 0 {
			continue
		}
		x := p.X.PickCols(dense.Pick(rows, dense.Sample(rng, len(rows), rowsPerCentre*perClass)))
		seeds := cluster.KMeans(x, metric, min(perClass, (len(rows)+1)/2), rng)
		centres := dense.FromRows(cluster.PrivateMeans(x, metric, seeds)...)
		metrics := dense.From(centres.Rows, centres.Cols, slices.Repeat(metric, centres.Rows))
		n = n.With(unit.NewBlock(unit.Gaussian, centres.Rows, centres.Cols, metrics, centres), votes(p, class, centres.Rows))
	}
	return n, prototypeRate / math.Pow(crowding, ratePower)
}

// votes returns the output weights of so many prototypes of a class. Two classes have one score, which is the second's.
func votes(p train.Problem, class, prototypes int) dense.Matrix {
	weights := dense.New(p.Outputs(), prototypes)
	switch {
	case p.Outputs() > 1:
		floats.AddConst(prototypeVote, weights.Row(class))
	case class == 1:
		floats.AddConst(prototypeVote, weights.Data)
	default:
		floats.AddConst(-prototypeVote, weights.Data)
	}
	return weights
}
