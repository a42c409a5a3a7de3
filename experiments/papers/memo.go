package papers

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/sphere"
)

// The memo's samples have so many points.
const (
	memoTrainPoints = 20
	memoTestPoints  = 100
)

// memoProtocol is what the memo says of the data behind its tables 2 and 3.
var memoProtocol = []string{
	"The targets on [−1, 1] are F1 = x, F2 = exp(−x²)·cos(3πx/4), F3 = exp(−x²)·cos(3πx/2), " +
		"F4 = sin(3πx)/(3πx) and F5 = exp(−x)·sin(5x).",
	"The input is (x, √(1 − x²)), there are 20 random training points and 100 test points, " +
		"and no network has an output bias.",
}

// memoFunction is one of the memo's targets.
type memoFunction struct {
	name string
	at   func(x float64) float64
	// sigmoids is the size of its network in table 3 and in the figures.
	sigmoids int
	// showsPair says that its figure also draws the sum of the first two units.
	showsPair bool
}

var memoFunctions = []memoFunction{
	{name: "F1", at: func(x float64) float64 { return x }, sigmoids: 2},
	{name: "F2", at: memoF2, sigmoids: 3},
	{name: "F3", at: memoF3, sigmoids: 3, showsPair: true},
	{name: "F4", at: memoF4, sigmoids: 3, showsPair: true},
	{name: "F5", at: memoF5, sigmoids: 3, showsPair: true},
}

func memoF2(x float64) float64 { return math.Exp(-x*x) * math.Cos(3*math.Pi*x/4) }

func memoF3(x float64) float64 { return math.Exp(-x*x) * math.Cos(3*math.Pi*x/2) }

func memoF4(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(3*math.Pi*x) / (3 * math.Pi * x)
}

func memoF5(x float64) float64 { return math.Exp(-x) * math.Sin(5*x) }

// The places of the figures in [Trial.Norms].
const (
	trainSumOfSquares = iota
	trainLargest
	testSumOfSquares
	testLargest
	normCount
)

// sample draws the function's training and test points, and returns them with their [Trial.Norms].
func (f memoFunction) sample(repeat int) (Batch, []float64) {
	rng := stream(f.name, repeat)
	var rows sheet
	train := f.draw(rng, &rows, trainPart, memoTrainPoints)
	test := f.draw(rng, &rows, testPart, memoTestPoints)

	norms := make([]float64, normCount)
	norms[trainSumOfSquares] = floats.Dot(train, train)
	norms[trainLargest] = floats.Norm(train, math.Inf(1))
	norms[testSumOfSquares] = floats.Dot(test, test)
	norms[testLargest] = floats.Norm(test, math.Inf(1))
	return Batch{Name: sampleName(f.name, repeat), CSV: rows.String()}, norms
}

// draw adds uniform points of [−1, 1] to a sheet, and returns the function's values there.
func (f memoFunction) draw(rng *rand.Rand, rows *sheet, part string, points int) []float64 {
	y := make([]float64, points)
	for r := range y {
		x := uniform(rng, -1, 1)
		y[r] = f.at(x)
		rows.add(part, y[r], x)
	}
	return y
}

func sampleName(problem string, repeat int) string {
	return fmt.Sprintf("%s, sample %d", problem, repeat+1)
}

func memoSpec(repeat int, settings fit.Settings) experiments.Spec {
	spec := onSplit(repeat)
	spec.Model = "memo"
	spec.Settings = settings
	return spec
}

// mlpSpec fits the function's network of sigmoids with one of the recipe's solvers.
func (f memoFunction) mlpSpec(repeat int, solver string) experiments.Spec {
	return memoSpec(repeat, fit.Settings{"units": f.sigmoids, "solver": solver})
}

// sigmoidsOf returns the units of a network of sigmoids in falling order of C, with their indices.
func sigmoidsOf(m *models.Model) (sigmoids []sphere.Ridge, order []int) {
	count := m.Network.Units()
	sigmoids = make([]sphere.Ridge, count)
	keys := make([]float64, count)
	for k := range count {
		sigmoids[k], _ = sphere.SigmoidOf(m.Network, k)
		keys[k] = -logC(sigmoids[k])
	}
	order = make([]int, count)
	floats.ArgsortStable(keys, order)
	return dense.Pick(sigmoids, order), order
}

// logC is ln C = −(θ + |w|), the constant of a sigmoid's radial form.
func logC(sigmoid sphere.Ridge) float64 { return -(sigmoid.Theta + sigmoid.Norm()) }
