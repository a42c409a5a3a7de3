package likelihood

import "math"

var (
	// Poisson is a count, or an amount that may be 0: the link is the logarithm, and V(μ) = μ.
	Poisson = Quasi{family: poisson{}}
	// Binomial is a proportion: the link is the logit, and V(μ) = μ(1 − μ).
	Binomial = Quasi{family: binomial{}}
)

type poisson struct{}

// Scaling counts in units of variance/mean. The constant model then has the dispersion 1, in any unit of the user's.
func (poisson) Scaling(mean, deviation float64) (shift, scale float64) {
	return 2*math.Log(deviation) - math.Log(mean), 1
}

func (poisson) Score(mean float64) float64    { return math.Log(max(mean, 0)) }
func (poisson) Variance(mean float64) float64 { return mean }
func (poisson) mean(score float64) float64    { return math.Exp(score) }

func (poisson) halfDeviance(mean, y float64) float64 { return relativeEntropy(y, mean) - y + mean }

type binomial struct{}

// Scaling changes nothing. No proportion has a dispersion above 1.
func (binomial) Scaling(_, _ float64) (shift, scale float64) { return 0, 1 }

func (binomial) Score(mean float64) float64    { return math.Log(max(mean, 0) / max(1-mean, 0)) }
func (binomial) Variance(mean float64) float64 { return mean * (1 - mean) }
func (binomial) mean(score float64) float64    { return 1 / (1 + math.Exp(-score)) }

func (binomial) halfDeviance(mean, y float64) float64 {
	return relativeEntropy(y, mean) + relativeEntropy(1-y, 1-mean)
}

// relativeEntropy is y·ln(y/mean), which is 0 at y = 0.
func relativeEntropy(y, mean float64) float64 {
	if y <= 0 {
		return 0
	}
	return y * math.Log(y/mean)
}
