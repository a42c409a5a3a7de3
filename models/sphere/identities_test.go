package sphere

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// values is a reference case's inputs or outputs.
type values map[string]any

func flatten(v any) (numbers []float64) {
	switch v := v.(type) {
	case float64:
		return []float64{v}
	case []float64:
		return v
	case bool:
		return []float64{map[bool]float64{true: 1}[v]}
	case []any:
		for _, element := range v {
			numbers = append(numbers, flatten(element)...)
		}
	}
	return numbers
}

func (v values) vector(name string) []float64 { return flatten(v[name]) }
func (v values) number(name string) float64   { return v.vector(name)[0] }
func (v values) ridge() Ridge                 { return Ridge{v.vector("w"), v.number("theta")} }

func radialValues(r Radial, x []float64) values {
	z := -r.LogC - r.Lambda*squaredDistance(x, r.Centre)
	return values{"t": r.Centre, "lambda": r.Lambda, "log_C": r.LogC, "C": math.Exp(r.LogC), "value": r.At(x), "log_value": min(z, 0) - math.Log1p(math.Exp(-math.Abs(z)))}
}

func multiscaleValues(s Samples, scales []float64) values {
	var u, v []float64
	integral := func(f func(i int) float64) (sum float64) {
		for i, w := range s.Weights {
			sum += w * f(i)
		}
		return sum
	}
	for _, a := range scales {
		v = append(v, integral(func(i int) float64 { return math.Exp(-a*s.Squares[i]) * s.Values[i] }))
		for _, b := range scales {
			u = append(u, integral(func(i int) float64 { return math.Exp(-(a + b) * s.Squares[i]) }))
		}
	}
	sum := s.WithScales(scales)
	return values{"U": u, "v": v, "norm2": integral(func(i int) float64 { return s.Values[i] * s.Values[i] }), "a": sum.Heights, "H": sum.Miss, "eps": sum.Epsilon}
}

var references = map[string]func(in values) values{
	"sigmoid_to_radial": func(in values) values {
		r, _ := in.ridge().Radial()
		return radialValues(r, in.vector("x"))
	},
	"sigmoid_to_radial_any_lambda": func(in values) values {
		return radialValues(in.ridge().RadialWith(in.number("lambda")), in.vector("x"))
	},
	"constrained_mlp": func(in values) values {
		in["theta"] = ConstrainedTheta(floats.Norm(in.vector("w"), 2))
		r, _ := in.ridge().Radial()
		return values{"theta": in["theta"], "log_C": r.LogC, "value": r.At(in.vector("x"))}
	},
	"gaussian_reparametrisation": func(in values) values {
		g := Gaussian{in.number("c"), in.number("mu2"), in.vector("t")}
		g = g.Stretch(map[any][]float64{"general": in.vector("lambda"), "unit_centre": {floats.Norm(g.Centre, 2)}, "unit_scale": {1 / g.Scale}}[in["form"]][0])
		return values{"c_new": g.Height, "mu2_new": g.Scale, "t_new": g.Centre, "value": g.At(in.vector("x"))}
	},
	"gaussian_to_sigmoid": func(in values) values {
		g := Gaussian{in.number("c"), in.number("b"), in.vector("t")}
		s, r, bound, _ := g.Sigmoid(math.Log(in.number("C")))
		return values{"w": r.W, "theta": r.Theta, "s": s, "bound": bound, "sigmoid_value": s * Logistic(r.At(in.vector("x"))), "gaussian_value": g.At(in.vector("x"))}
	},
	"dummy_input": func(in values) values {
		delta, v, exists := in.ridge().Dummy()
		value := Logistic(in.ridge().At(in.vector("x")))
		if exists {
			value = oneUnit(unit.DummySigmoid, in.vector("w"), v[1]).Values(column(in.vector("x"))).Data[0]
		}
		return values{"d": delta, "feasible": exists, "v_plus": v[0], "v_minus": v[1], "value": value}
	},
	"ridge_radial_identity": func(in values) values {
		r := DistanceAsRidge(in.vector("t"))
		return values{"theta": r.Theta, "ridge_argument": r.At(in.vector("x")), "dist2": -2 * r.At(in.vector("x"))}
	},
	"exponential_unit": func(in values) values {
		g := in.ridge().Exponential(in.number("c"))
		return values{"c_new": g.Height, "value": g.At(in.vector("x"))}
	},
	"sphere_lift": func(in values) values {
		x := column(in.vector("x"))
		return values{"y": (&models.Sphere{Map: models.Lift, Radius: in.number("l") * math.Sqrt(float64(x.Rows))}).Apply(x).Data}
	},
	"multiscale_constant_scales": func(in values) values {
		return multiscaleValues(OnSphere(math.Log(in.number("C")), in.number("w_norm")/2), in.vector("B"))
	},
	"multiscale_fixed_ratio": func(in values) values { return multiscaleValues(Unbounded(math.Log(in.number("C"))), in.vector("B")) },
	"sup_gap": func(in values) values {
		return values{"gap": Gap(math.Log(in.number("C"))), "r_star": WidestAt(math.Log(in.number("C")))}
	},
}

func column(x []float64) dense.Matrix { return dense.From(len(x), 1, x) }

// The reference values were computed at 50 digits. null is beyond float64, or undefined.
func TestReferenceValues(t *testing.T) {
	var groups map[string]struct {
		Tolerance float64 `json:"rel_tol"`
		Cases     []struct{ Inputs, Outputs values }
	}
	file, err := os.ReadFile("testdata/reference.json")
	if err != nil || json.Unmarshal(file, &groups) != nil || len(groups) != len(references) {
		t.Fatal("cannot read every group", err)
	}
	for name, group := range groups {
		for _, c := range group.Cases {
			got := references[name](c.Inputs)
			for output, want := range c.Outputs {
				tolerance := group.Tolerance
				if output == "a" || output == "H" || output == "eps" { // U is ill-conditioned
					tolerance = 1e-7
				}
				if want != nil && !slices.EqualFunc(got.vector(output), flatten(want), func(got, want float64) bool {
					return math.Abs(got-want) <= tolerance*math.Abs(want) || want == 0 && math.Abs(got) <= map[bool]float64{true: 1e-7, false: tolerance}[output == "y"]
				}) {
					t.Errorf("%s %v: %s is %v, want %v", name, c.Inputs, output, got[output], want)
				}
			}
		}
	}
}

func randomDirection(rng *rand.Rand, dimensions int) []float64 {
	v := make([]float64, dimensions)
	for j := range v {
		v[j] = rng.NormFloat64()
	}
	return scaled(1/floats.Norm(v, 2), v)
}

func TestIdentitiesInAnyDimension(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		dimensions, norm := 2+rng.IntN(199), math.Pow(10, -8+11*rng.Float64())
		x, w := randomDirection(rng, dimensions), scaled(norm, randomDirection(rng, dimensions))
		unit := Ridge{w, 3*rng.NormFloat64() - floats.Dot(w, x)} // so that x lies on the step, where an error shows
		want, lambda := Logistic(unit.At(x)), norm*math.Exp(rng.NormFloat64())
		check := func(name string, got, want, tolerance float64) {
			if !(math.Abs(got-want) <= tolerance) {
				t.Fatalf("%s in %d dimensions with |w| = %g: %v, want %v", name, dimensions, norm, got, want)
			}
		}
		radial, _ := unit.Radial()
		mirror, _ := unit.Mirror().Radial()
		check("the radial form", radial.At(x), want, 1e-11)
		check("the mirror's", 1-mirror.At(x), want, 1e-11)
		check("its inverse", Logistic(radial.Ridge().At(x)), want, 1e-11)
		check("the λ family", unit.RadialWith(lambda).At(x), want, 1e-10)
		check("the λ family below zero", unit.RadialWith(-lambda).At(x), want, 1e-10)
		check("C at its greatest", max(unit.RadialWith(lambda).LogC, radial.LogC), radial.LogC, 1e-11)
		check("radial as ridge", -2*DistanceAsRidge(w).At(x), squaredDistance(x, w), 1e-14*(1+norm*norm))
		check("the constrained MLP", Ridge{w, ConstrainedTheta(norm)}.At(x), -squaredDistance(x, scaled(0.5, w)), 1e-14*(1+norm*norm))

		low := Ridge{w, DistanceAsRidge(w).Theta - rng.ExpFloat64()}
		_, v, _ := low.Dummy()
		check("the dummy input", -squaredDistance(append(slices.Clone(x), 1), append(slices.Clone(w), v[rng.IntN(2)]))/2, low.At(x), 1e-14*(9+norm*norm))
		if exponential := math.Exp(unit.At(x)); norm < 30 { // beyond that the Gaussian's height overflows
			check("the exponential", unit.Exponential(1).At(x), exponential, 1e-11*exponential)
		}

		// A centre near x, so that even a narrow Gaussian is not zero there.
		g := Gaussian{2, norm, floats.AddScaledTo(make([]float64, dimensions), x, min(1/math.Sqrt(norm), 0.5), randomDirection(rng, dimensions))}
		check("the spare parameter", g.Stretch(0.7+0.6*rng.Float64()).At(x), g.At(x), 1e-11)
		gap := math.Pow(10, -1-8*rng.Float64())
		height, ridge, bound, _ := g.Sigmoid(LogCFor(gap))
		check("the Gaussian as a sigmoid", height*Logistic(ridge.At(x)), g.At(x), bound+1e-11)
		check("the gap asked for", Gap(LogCFor(gap)), gap, 1e-12*gap)
	}
	if _, err := (Ridge{W: []float64{0, 0}}).Radial(); !errors.Is(err, ErrNoCentre) {
		t.Errorf("a zero w gave %v", err)
	}
}

func TestGapsAreTheLargestDifferences(t *testing.T) {
	for _, logC := range []float64{-2000, -30, -3, 0, 4, 800} {
		for _, norm := range []float64{0.1, 2, 700} {
			var onSphere, anywhere float64
			for _, r := range floats.Span(make([]float64, 20_000), 0, math.Sqrt(2*norm)) {
				onSphere = max(onSphere, Profile(logC, r)-math.Exp(-r*r))
				anywhere = max(anywhere, Profile(logC, 30*r/math.Sqrt(2*norm))-math.Exp(-450*r*r/norm))
			}
			if !(math.Abs(GapOnSphere(logC, norm)-onSphere) < 1e-6 && math.Abs(Gap(logC)-anywhere) < 1e-6) {
				t.Errorf("ln C = %v, |w| = %v: gaps %v and %v, want %v and %v", logC, norm, GapOnSphere(logC, norm), Gap(logC), onSphere, anywhere)
			}
		}
	}
}

func TestMoreFreedomFitsBetterWithBoundedHeights(t *testing.T) {
	for _, logC := range []float64{5, 0, math.Log(1e-2), math.Log(1e-5)} {
		s, before := Unbounded(logC), 1.0
		for count := 1; count <= MaxGaussians; count++ {
			fixed := s.WithRatio(count, 1)
			free, err := s.WithFreeScales(t.Context(), count, 1)
			if err != nil || free.Epsilon > fixed.Epsilon || free.Epsilon > max(before, 1e-8) || floats.Norm(slices.Concat(free.Heights, fixed.Heights), math.Inf(1)) > 1.001*MaxCoefficient*Logistic(-logC) {
				t.Errorf("ln C = %v, %d Gaussians: %+v after %v; at a fixed ratio %+v", logC, count, free, before, fixed)
			}
			before = free.Epsilon
		}
	}
}

// These ε come from an independent multistart search.
func TestAFixedRatioReachesTheKnownErrors(t *testing.T) {
	for _, c := range []struct {
		c     float64
		count int
		want  float64
	}{{1, 3, 1.2e-7}, {0.1, 3, 3.0e-4}, {0.01, 4, 1.35e-3}, {1e-3, 5, 2.31e-3}, {1e-5, 5, 7.41e-3}} {
		if got := Unbounded(math.Log(c.c)).WithRatio(c.count, 1).Epsilon; math.Abs(got/c.want-1) > 0.05 {
			t.Errorf("C = %v, %d Gaussians: ε = %.3g, want %.3g", c.c, c.count, got, c.want)
		}
	}
}
