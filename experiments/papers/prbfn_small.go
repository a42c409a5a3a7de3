package papers

import (
	"math"
	"math/rand/v2"

	"basislab/models/sphere"
)

// The three problems, as the slides name their columns.
const (
	logGaussColumn = "LogGauss"
	sineColumn     = "2D Sine"
	circuitColumn  = "Elec Circ"
)

var small = &Reproduction{
	Name:    "prbfn-small",
	Title:   "Three small, noisy problems",
	Summary: "A sigmoid with three Gaussians, a sine in two inputs, and an electric circuit, after Orr and others.",
	Measure: "LogGauss: mean squared error. 2D Sine: squared error summed over 400 points. " +
		"Elec Circ: squared error over variance. Mean ± standard deviation. Lower is better.",
	Protocol: []string{
		"2D Sine: y = 0.8·sin(x1/4)·sin(x2/2) at 200 uniform points of [0, 10] × [−5, 5], with noise of deviation 0.1. " +
			"It is tested on a 20 × 20 grid without noise.",
		"Elec Circ: Friedman’s impedance √(R² + (ωL − 1/(ωC))²) at 200 points, with noise of deviation 175. " +
			"It is tested on 5,000 points without noise.",
		methodsNote,
		claimsNote,
		testNote,
	},
	Assumptions: []string{
		"The slides define neither the problems nor the errors. " +
			"The two above follow Orr’s code, which has cos(x1/4) where we take the sine. Each has 20 samples.",
		"LogGauss is a guess, so its figures are not comparable with the published ones: " +
			"σ(x1 + x2) plus unit Gaussians at (1, 1), (1, −5) and (−4, −2), " +
			"on a 21 × 21 grid over [−10, 10]², tested between the grid’s points, with five seeds.",
	},
	key:  "slides_small_datasets",
	plan: planSmall,
	report: slide{
		methods:  allMethods,
		measure:  smallError,
		slack:    0.005,
		goals:    map[string]float64{sineColumn: 0.46, circuitColumn: 0.12},
		guessed:  logGaussColumn,
		oneSplit: []string{logGaussColumn},
	}.report,
}

// smallError is the test error in the form that each problem's column prints.
func smallError(o Outcome) float64 {
	test := o.Summary.Metrics.Test
	switch o.Column {
	case sineColumn:
		return squaredError(test)
	case circuitColumn:
		return float64(*test.SMSE)
	}
	return float64(*test.MSE)
}

func planSmall(_ Tables, count repeats) Plan {
	const logGaussSeeds, noisySamples = 5, 20
	var plan Plan
	plan.addSamples(logGaussColumn, logGauss, count.of(logGaussSeeds), allMethods)
	plan.addSamples(sineColumn, sine, count.of(noisySamples), allMethods)
	plan.addSamples(circuitColumn, circuit, count.of(noisySamples), allMethods)
	return plan
}

// logGauss has no noise, so it is the same table for every seed.
func logGauss(*rand.Rand) string {
	centres := []struct{ x1, x2 float64 }{{x1: 1, x2: 1}, {x1: 1, x2: -5}, {x1: -4, x2: -2}}
	f := func(x1, x2 float64) float64 {
		y := sphere.Logistic(x1 + x2)
		for _, centre := range centres {
			d1, d2 := x1-centre.x1, x2-centre.x2
			y += math.Exp(-(d1*d1 + d2*d2) / 2)
		}
		return y
	}
	points := evenlySpaced(21, -10, 10)
	midpoints := evenlySpaced(20, -9.5, 9.5)
	var rows sheet
	rows.addGrid(trainPart, points, points, f)
	rows.addGrid(testPart, midpoints, midpoints, f)
	return rows.String()
}

func sine(rng *rand.Rand) string {
	const trainRows, noise, gridSide = 200, 0.1, 20
	f := func(x1, x2 float64) float64 { return 0.8 * math.Sin(x1/4) * math.Sin(x2/2) }
	var rows sheet
	for range trainRows {
		x1 := uniform(rng, 0, 10)
		x2 := uniform(rng, -5, 5)
		rows.add(trainPart, f(x1, x2)+noise*rng.NormFloat64(), x1, x2)
	}
	rows.addGrid(testPart, evenlySpaced(gridSide, 0, 10), evenlySpaced(gridSide, -5, 5), f)
	return rows.String()
}

// circuit is Friedman's (1991) impedance, with the inputs rescaled to [−1, 1].
func circuit(rng *rand.Rand) string {
	const trainRows, testRows, noise = 200, 5000, 175
	const steps = 1e4 // An input has four decimals, which keeps the table short.
	var rows sheet
	for r := range trainRows + testRows {
		var x [4]float64
		for i := range x {
			x[i] = math.Round(uniform(rng, -steps, steps)) / steps
		}
		if r < trainRows {
			rows.add(trainPart, impedance(x)+noise*rng.NormFloat64(), x[:]...)
		} else {
			rows.add(testPart, impedance(x), x[:]...)
		}
	}
	return rows.String()
}

// impedance is √(R² + (ωL − 1/(ωC))²), with ω, R, L and C each given by its place from −1 to 1 in its range.
func impedance(x [4]float64) float64 {
	within := func(low, high, place float64) float64 { return low + (high-low)*(place+1)/2 }
	frequency := within(40*math.Pi, 560*math.Pi, x[0])
	resistance := within(1, 100, x[1])
	inductance := within(0, 1, x[2])
	capacitance := within(1e-6, 11e-6, x[3])
	return math.Hypot(resistance, frequency*inductance-1/(frequency*capacitance))
}
