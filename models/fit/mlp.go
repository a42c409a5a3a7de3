package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/sphere"
	"basislab/models/unit"
)

// The ways to start an MLP. All but the first place Gaussians on the sphere and
// turn them into sigmoids, as the memo proposes.
var initSetting = Setting{
	Name: "init", Default: "random", Choices: []string{"random", "kmeans", "lvq", "examples"},
	Help: "Where units start: at random, on k-means or LVQ centres, or one on each example.",
}

var inputsSetting = Setting{
	Name: "inputs", Default: "plain", Choices: []string{"plain", "sphere"},
	Help: "Whether inputs are lifted onto the sphere. Every start but the random one lifts them.",
}

// MLPStarts lists the values of the init setting.
func MLPStarts() []string { return initSetting.Choices }

var mlp = &Recipe{
	Name:     "mlp",
	Summary:  "Sigmoid units alone, trained from a random start or from cluster centres.",
	Settings: []Setting{unitsSetting, startsSetting, initSetting, inputsSetting},
	fit:      fitMLP,
}

// maxExampleUnits bounds "one unit for each example".
const maxExampleUnits = 200

func fitMLP(j *job) (*outcome, error) {
	init, units, rng := initSetting.choice(j.settings), unitsSetting.in(j.settings), j.stream(firstMemberStream)
	d := j.data.sample(rng, 5*maxMemberRows)
	var lift *models.Sphere
	if init != "random" || inputsSetting.choice(j.settings) == "sphere" {
		lift = models.SphereAround(j.data.x)
		d.x = lift.Apply(d.x)
	}
	if init == "examples" && units == 0 {
		units = min(d.rows(), maxExampleUnits)
	}
	found, err := trainBestSize(j, d, units, func(units int) []unit.Block {
		if init == "random" {
			return []unit.Block{randomSigmoids(d.x, units, rng)}
		}
		return []unit.Block{sigmoidsAt(startingCentres(init, d, units, rng), d.x)}
	})
	if err == nil {
		found.sphere, found.holdsRows = lift, init == "examples"
	}
	return found, err
}

// randomSigmoids each pass through a random row, with projections that spread over the step.
func randomSigmoids(x dense.Matrix, units int, rng *rand.Rand) unit.Block {
	w, theta, variance := dense.New(units, x.Rows), dense.New(units, 1), totalVariance(x)
	for i := range w.Data {
		w.Data[i] = 1.5 * rng.NormFloat64() / math.Sqrt(variance)
	}
	for k, weights := range w.RowSlices() {
		theta.Data[k] = -floats.Dot(weights, x.Col(rng.IntN(x.Cols)))
	}
	return unit.NewBlock(unit.Sigmoid, units, x.Rows, w, theta)
}

func totalVariance(x dense.Matrix) float64 {
	sum := 1e-12
	for _, row := range x.RowSlices() {
		sum += stat.PopVariance(row, nil)
	}
	return sum
}

func startingCentres(init string, d data, units int, rng *rand.Rand) [][]float64 {
	d, equal := d.sample(rng, max(2000, 10*units)), slices.Repeat([]float64{1}, d.x.Rows)
	switch init {
	case "kmeans":
		return kMeans(d.x, equal, units, rng)
	case "lvq":
		return lvq(d, units, rng)
	}
	return d.sample(rng, units).x.Transposed().RowSlices()
}

// sigmoidsAt imitates a Gaussian on each centre, as wide as Moody and Darken
// make it: the root mean squared distance to the two nearest other centres.
func sigmoidsAt(centres [][]float64, x dense.Matrix) unit.Block {
	const logC = 1.5 // a gap of 5%, and still steep enough to train
	var w [][]float64
	var theta []float64
	for _, centre := range centres {
		var squares []float64
		for _, other := range centres {
			if distance := floats.Distance(centre, other, 2); distance > 1e-6 {
				squares = append(squares, distance*distance)
			}
		}
		if slices.Sort(squares); len(squares) == 0 {
			squares = []float64{stat.PopVariance(x.Row(0), nil)*float64(x.Rows) + 1e-6}
		}
		unit := sphere.Ridge{W: make([]float64, x.Rows)}
		if _, ridge, _, err := (sphere.Gaussian{Height: 1, Scale: 1 / stat.Mean(squares[:min(2, len(squares))], nil), Centre: centre}).Sigmoid(logC); err == nil {
			unit = ridge
		}
		w, theta = append(w, unit.W), append(theta, unit.Theta)
	}
	return unit.NewBlock(unit.Sigmoid, len(w), x.Rows, dense.FromRows(w...), dense.From(len(w), 1, theta))
}
