package sphere

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/testenv"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// values is a reference case's inputs or outputs.
type values map[string]any

// flatten lists the numbers in a JSON value. true is 1, and false is 0.
func flatten(v any) []float64 {
	switch v := v.(type) {
	case float64:
		return []float64{v}
	case []float64:
		return v
	case bool:
		if v {
			return []float64{1}
		}
		return []float64{0}
	case []any:
		var numbers []float64
		for _, element := range v {
			numbers = append(numbers, flatten(element)...)
		}
		return numbers
	default:
		return nil
	}
}

func (v values) vector(name string) []float64 { return flatten(v[name]) }
func (v values) number(name string) float64   { return v.vector(name)[0] }
func (v values) ridge() Ridge                 { return Ridge{W: v.vector("w"), Theta: v.number("theta")} }
func (v values) logC() float64                { return math.Log(v.number("C")) }

func column(x []float64) dense.Matrix { return dense.From(len(x), 1, x) }

func radialValues(r Radial, x []float64) values {
	z := -r.LogC - r.Lambda*squaredDistance(x, r.Centre)
	logValue := min(z, 0) - math.Log1p(math.Exp(-math.Abs(z)))
	return values{
		"t": r.Centre, "lambda": r.Lambda, "log_C": r.LogC, "C": math.Exp(r.LogC),
		"value": r.At(x), "log_value": logValue,
	}
}

// multiscaleValues also gives the normal equations U·a = v, which test the quadrature.
func multiscaleValues(s Samples, scales []float64) values {
	integral := func(f func(i int) float64) (sum float64) {
		for i, w := range s.Weights {
			sum += w * f(i)
		}
		return sum
	}
	var u, v []float64
	for _, a := range scales {
		v = append(v, integral(func(i int) float64 { return math.Exp(-a*s.Squares[i]) * s.Values[i] }))
		for _, b := range scales {
			u = append(u, integral(func(i int) float64 { return math.Exp(-(a + b) * s.Squares[i]) }))
		}
	}
	norm2 := integral(func(i int) float64 { return s.Values[i] * s.Values[i] })
	sum := s.WithScales(scales)
	return values{"U": u, "v": v, "norm2": norm2, "a": sum.Heights, "H": sum.SquaredError, "eps": sum.Epsilon}
}

func stretchValues(in values) values {
	g := Gaussian{Height: in.number("c"), Scale: in.number("mu2"), Centre: in.vector("t")}
	switch in["form"] {
	case "general":
		g = g.Stretch(in.number("lambda"))
	case "unit_centre":
		g = g.Stretch(floats.Norm(g.Centre, 2))
	case "unit_scale":
		g = g.Stretch(1 / g.Scale)
	}
	return values{"c_new": g.Height, "mu2_new": g.Scale, "t_new": g.Centre, "value": g.At(in.vector("x"))}
}

// references computes the outputs of each group of cases.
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
	"gaussian_reparametrisation": stretchValues,
	"gaussian_to_sigmoid": func(in values) values {
		g := Gaussian{Height: in.number("c"), Scale: in.number("b"), Centre: in.vector("t")}
		height, ridge, bound, _ := g.Sigmoid(in.logC())
		return values{
			"w": ridge.W, "theta": ridge.Theta, "s": height, "bound": bound,
			"sigmoid_value":  height * Logistic(ridge.At(in.vector("x"))),
			"gaussian_value": g.At(in.vector("x")),
		}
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
		lift := &models.Sphere{Map: models.Lift, Radius: in.number("l") * math.Sqrt(float64(x.Rows))}
		return values{"y": lift.Apply(x).Data}
	},
	"multiscale_constant_scales": func(in values) values {
		return multiscaleValues(OnSphere(in.logC(), in.number("w_norm")/2), in.vector("B"))
	},
	"multiscale_fixed_ratio": func(in values) values {
		return multiscaleValues(Unbounded(in.logC()), in.vector("B"))
	},
	"sup_gap": func(in values) values {
		return values{"gap": Gap(in.logC()), "r_star": WidestAt(in.logC())}
	},
}

// agreesWithReference compares an output within a relative tolerance, or an absolute one where it should be 0.
func agreesWithReference(output string, got, want []float64, tolerance float64) bool {
	if output == "a" || output == "H" || output == "eps" { // U is ill-conditioned.
		tolerance = 1e-7
	}
	atZero := tolerance
	if output == "y" { // The lifted coordinate is then the square root of a rounding error.
		atZero = 1e-7
	}
	return slices.EqualFunc(got, want, func(got, want float64) bool {
		if want == 0 {
			return math.Abs(got) <= atZero
		}
		return math.Abs(got-want) <= tolerance*math.Abs(want)
	})
}

type referenceGroup struct {
	Tolerance float64 `json:"rel_tol"`
	Cases     []struct{ Inputs, Outputs values }
}

// The reference values were computed at 50 digits. null is beyond float64, or undefined.
func TestReferenceValues(t *testing.T) {
	groups := testenv.Stored[map[string]referenceGroup](t, "reference.json")
	if len(groups) != len(references) {
		t.Fatalf("the file has %d groups, want %d", len(groups), len(references))
	}
	for name, group := range groups {
		for _, c := range group.Cases {
			got := references[name](c.Inputs)
			for output, want := range c.Outputs {
				if want != nil && !agreesWithReference(output, got.vector(output), flatten(want), group.Tolerance) {
					t.Errorf("%s %v: %s is %v, want %v", name, c.Inputs, output, got[output], want)
				}
			}
		}
	}
}
