package sphere

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestAnExponentialUnitIsAGaussian(t *testing.T) {
	eachTrial(t, func(c trial) {
		if c.norm >= 30 { // The Gaussian's height would overflow.
			return
		}
		want := math.Exp(c.sigmoid.At(c.x))
		c.check("the exponential", c.sigmoid.Exponential(1).At(c.x), want, 1e-11*want)
	})
}

func TestAGaussianKeepsItsValuesInOtherForms(t *testing.T) {
	eachTrial(t, func(c trial) {
		// The centre is near x, so that even a narrow Gaussian is not zero there.
		centre := slices.Clone(c.x)
		floats.AddScaled(centre, min(1/math.Sqrt(c.norm), 0.5), randomDirection(c.rng, len(c.x)))
		g := Gaussian{Height: 2, Scale: c.norm, Centre: centre}
		c.check("the spare parameter", g.Stretch(0.7+0.6*c.rng.Float64()).At(c.x), g.At(c.x), 1e-11)

		gap := math.Pow(10, -1-8*c.rng.Float64())
		height, ridge, bound, _ := g.Sigmoid(LogCFor(gap))
		c.check("the Gaussian as a sigmoid", height*Logistic(ridge.At(c.x)), g.At(c.x), bound+1e-11)
		c.check("the gap asked for", Gap(LogCFor(gap)), gap, 1e-12*gap)
	})
}
