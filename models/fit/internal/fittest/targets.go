package fittest

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/models"
	"basislab/models/fit"
)

// Law draws a target, and gives its mean, at inputs that are uniform in [−2, 2].
type Law func(x []float64, rng *rand.Rand) (y, mean float64)

// Draw returns a task of three inputs, and the true mean of each row.
func (l Law) Draw(seed uint64, rows int) (task fit.Task, means []float64) {
	const inputs = 3
	task = Function(seed, rows, inputs, 0, floats.Sum)
	rng := generator(seed, 3)
	means = make([]float64, rows)
	for r := range rows {
		task.Y[r], means[r] = l(task.Raw.Col(r), rng)
	}
	return task, means
}

// Bias returns the sum of a model's predictions over that of the true means, on many new rows.
func (l Law) Bias(m *models.Model) float64 {
	task, means := l.Fresh()
	return floats.Sum(Predict(m, task.Raw)) / floats.Sum(means)
}

// Fresh is [Law.Draw] for rows enough to judge a model, under a seed that no test trains with.
func (l Law) Fresh() (task fit.Task, means []float64) {
	const seed, rows = 9999, 3000
	return l.Draw(seed, rows)
}

func trend(x []float64) float64 { return 0.7*x[0] - 0.4*x[1] }

// PositiveLine is a straight line with even noise, which stays above 0.
func PositiveLine(x []float64, rng *rand.Rand) (y, mean float64) {
	mean = 3.5 + trend(x)
	return mean + 0.3*rng.NormFloat64(), mean
}

// LogNormal has a logarithm that is a line, with noise of some deviation.
func LogNormal(deviation float64) Law {
	return func(x []float64, rng *rand.Rand) (y, mean float64) {
		return math.Exp(2 + trend(x) + deviation*rng.NormFloat64()), math.Exp(2 + trend(x) + deviation*deviation/2)
	}
}

// Gamma is an amount of some shape, whose logarithm is skewed.
func Gamma(shape float64) Law {
	return func(x []float64, rng *rand.Rand) (y, mean float64) {
		mean = math.Exp(trend(x))
		return distuv.Gamma{Alpha: shape, Beta: shape / mean, Src: rng}.Rand(), mean
	}
}

// Counts are Poisson's, with some median rate.
func Counts(rate float64) Law {
	return func(x []float64, rng *rand.Rand) (y, mean float64) {
		mean = rate * math.Exp(trend(x))
		return distuv.Poisson{Lambda: mean, Src: rng}.Rand(), mean
	}
}

// Overdispersed counts are negative binomial, of shape 1.
func Overdispersed(x []float64, rng *rand.Rand) (y, mean float64) {
	rate, mean := Gamma(1)(x, rng)
	return distuv.Poisson{Lambda: 10 * rate, Src: rng}.Rand(), 10 * mean
}

// Proportions are successes out of twenty.
func Proportions(x []float64, rng *rand.Rand) (y, mean float64) {
	const trials = 20
	mean = 1 / (1 + math.Exp(-2.5*trend(x)))
	return distuv.Binomial{N: trials, P: mean, Src: rng}.Rand() / trials, mean
}
