package sphere

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

func randomDirection(rng *rand.Rand, dimensions int) []float64 {
	v := make([]float64, dimensions)
	for j := range v {
		v[j] = rng.NormFloat64()
	}
	return dense.Scaled(1/floats.Norm(v, 2), v)
}

// trial is a point x on a sphere of any dimension, and weights w of any length.
type trial struct {
	t    *testing.T
	rng  *rand.Rand
	x, w []float64
	norm float64
	// sigmoid has those weights, and x lies on its step, where an error shows.
	sigmoid Ridge
}

func eachTrial(t *testing.T, run func(trial)) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		dimensions := 2 + rng.IntN(199)
		norm := math.Pow(10, -8+11*rng.Float64())
		x := randomDirection(rng, dimensions)
		w := dense.Scaled(norm, randomDirection(rng, dimensions))
		sigmoid := Ridge{W: w, Theta: 3*rng.NormFloat64() - floats.Dot(w, x)}
		run(trial{t: t, rng: rng, x: x, w: w, norm: norm, sigmoid: sigmoid})
	}
}

func (c trial) check(name string, got, want, tolerance float64) {
	c.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		c.t.Fatalf("%s in %d dimensions with |w| = %g: %v, want %v", name, len(c.x), c.norm, got, want)
	}
}

func TestRadialFormsEqualTheirSigmoid(t *testing.T) {
	eachTrial(t, func(c trial) {
		want := Logistic(c.sigmoid.At(c.x))
		radial, _ := c.sigmoid.Radial()
		mirror, _ := c.sigmoid.Mirror().Radial()
		c.check("the radial form", radial.At(c.x), want, 1e-11)
		c.check("the mirror's", 1-mirror.At(c.x), want, 1e-11)
		c.check("its inverse", Logistic(radial.Ridge().At(c.x)), want, 1e-11)

		lambda := c.norm * math.Exp(c.rng.NormFloat64())
		other := c.sigmoid.RadialWith(lambda)
		c.check("the λ family", other.At(c.x), want, 1e-10)
		c.check("the λ family below zero", c.sigmoid.RadialWith(-lambda).At(c.x), want, 1e-10)
		c.check("C at its greatest", max(other.LogC, radial.LogC), radial.LogC, 1e-11)
	})
}

func TestDistancesAreRidges(t *testing.T) {
	eachTrial(t, func(c trial) {
		rounding := 1e-14 * (1 + c.norm*c.norm)
		c.check("radial as ridge", -2*DistanceAsRidge(c.w).At(c.x), squaredDistance(c.x, c.w), rounding)
		constrained := Ridge{W: c.w, Theta: ConstrainedTheta(c.norm)}
		c.check("the constrained MLP", constrained.At(c.x), -squaredDistance(c.x, dense.Scaled(0.5, c.w)), rounding)

		low := Ridge{W: c.w, Theta: DistanceAsRidge(c.w).Theta - c.rng.ExpFloat64()}
		_, v, _ := low.Dummy()
		point := append(slices.Clone(c.x), 1)
		centre := append(slices.Clone(c.w), v[c.rng.IntN(2)])
		c.check("the dummy input", -squaredDistance(point, centre)/2, low.At(c.x), 1e-14*(9+c.norm*c.norm))
	})
}

func TestAConstantUnitHasNoCentre(t *testing.T) {
	if _, err := (Ridge{W: []float64{0, 0}}).Radial(); !errors.Is(err, ErrNoCentre) {
		t.Errorf("a zero w gave %v", err)
	}
}
