package ridge

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/cluster"
	"basislab/models/fit/features"
	"basislab/models/fit/sizesearch"
	"basislab/models/fit/train"
	"basislab/models/sphere"
	"basislab/models/unit"
)

// The ways to start an MLP. All but the first place Gaussians on the sphere and
// turn them into sigmoids, as the memo proposes.
const (
	atRandom   = "random"
	onKMeans   = "kmeans"
	onLVQ      = "lvq"
	onExamples = "examples"
)

// InitSetting chooses among those.
var InitSetting = fit.Setting{
	Name: "init", Default: atRandom, Choices: []string{atRandom, onKMeans, onLVQ, onExamples},
	Help: "Where units start: at random, on k-means or LVQ centres, or one on each example.",
}

var inputsSetting = fit.Setting{
	Name: "inputs", Default: "plain", Choices: []string{"plain", "sphere"},
	Help: "Whether inputs are lifted onto the sphere. Every start but the random one lifts them.",
}

// MLP is the multilayer perceptron with one hidden layer.
var MLP = &fit.Recipe{
	Name:     "mlp",
	Summary:  "Sigmoid units alone, trained from a random start or from cluster centres.",
	Settings: []fit.Setting{fit.Units, fit.Starts, InitSetting, inputsSetting},
	Train:    fitMLP,
}

// ConstrainedMLP is the memo's MLP whose units are nearly Gaussians.
var ConstrainedMLP = &fit.Recipe{
	Name:     "constrained-mlp",
	Summary:  "Sigmoids on the sphere, with thresholds tied so that each is close to a Gaussian.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train: func(job *fit.Job) (*fit.Outcome, error) {
		return sizesearch.SearchOnSphere(job, fit.Units.Int(job), startConstrained)
	},
}

// maxExampleUnits bounds "one unit for each example".
const maxExampleUnits = 200

func fitMLP(job *fit.Job) (*fit.Outcome, error) {
	start := InitSetting.Choice(job)
	units := fit.Units.Int(job)
	if start == atRandom && inputsSetting.Choice(job) == "plain" {
		return sizesearch.Search(job, job.Problem, units, startMLP)
	}
	if start == onExamples && units == 0 {
		units = min(job.Problem.Rows(), maxExampleUnits)
	}
	outcome, err := sizesearch.SearchOnSphere(job, units, startMLP)
	if err != nil {
		return nil, err
	}
	outcome.HoldsRows = start == onExamples
	return outcome, nil
}

func startMLP(job *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block {
	var centres [][]float64
	switch InitSetting.Choice(job) {
	case atRandom:
		return []unit.Block{train.RandomSigmoids(p.X, units, rng)}
	case onKMeans:
		centres = cluster.KMeansOfSample(p, units, rng)
	case onLVQ:
		centres = cluster.LVQ(cluster.SampleFor(p, units, rng), units, rng)
	case onExamples:
		centres = cluster.SampleFor(p, units, rng).Sample(rng, units).X.Transposed().RowSlices()
	}
	return []unit.Block{sigmoidsAt(centres, p.X)}
}

// sigmoidsAt imitates a Gaussian on each centre, among the columns of x. A centre that no sigmoid can imitate gets a flat one.
func sigmoidsAt(centres [][]float64, x dense.Matrix) unit.Block {
	const logC = 1.5 // a gap of 5% from the Gaussian, and still steep enough to train
	weights := dense.New(len(centres), x.Rows)
	thresholds := dense.New(len(centres), 1)
	for k, centre := range centres {
		gaussian := sphere.Gaussian{Height: 1, Scale: 1 / squaredWidth(centre, centres, x), Centre: centre}
		_, sigmoid, _, err := gaussian.Sigmoid(logC)
		if err == nil {
			copy(weights.Row(k), sigmoid.W)
			thresholds.Data[k] = sigmoid.Theta
		}
	}
	return unit.NewBlock(unit.Sigmoid, len(centres), x.Rows, weights, thresholds)
}

// squaredWidth is Moody and Darken's: the mean squared distance to the two
// nearest other centres. A centre that is alone gets about the spread of the rows.
func squaredWidth(centre []float64, centres [][]float64, x dense.Matrix) float64 {
	const nearest, samePlace, leastSquare = 2, 1e-6, 1e-6
	var squares []float64
	for _, other := range centres {
		distance := floats.Distance(centre, other, 2)
		if distance > samePlace {
			squares = append(squares, distance*distance)
		}
	}
	if len(squares) == 0 {
		return stat.PopVariance(x.Row(0), nil)*float64(x.Rows) + leastSquare
	}
	slices.Sort(squares)
	return stat.Mean(squares[:min(nearest, len(squares))], nil)
}

// startConstrained puts each centre, which is w/2, about a distance of 1 from a random row, since these units are wide.
func startConstrained(_ *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block {
	block := unit.ZeroBlock(unit.ConstrainedSigmoid, units, p.Features())
	for _, w := range block.Field(0).RowSlices() {
		for j, x := range p.X.Col(rng.IntN(p.Rows())) {
			w[j] = 2*x + 2*rng.NormFloat64()/math.Sqrt(float64(len(w)))
		}
	}
	return []unit.Block{block}
}
