package explorer

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// textbook has each activation, written apart from the code that it checks.
var textbook = map[string]func(z float64) float64{
	"sigmoid":    func(z float64) float64 { return 1 / (1 + math.Exp(-z)) },
	"tanh":       math.Tanh,
	"relu":       func(z float64) float64 { return max(z, 0) },
	"leaky_relu": func(z float64) float64 { return max(z, z/10) },
	"relu2":      func(z float64) float64 { return max(z, 0) * z },
	"elu":        func(z float64) float64 { return max(z, math.Expm1(min(z, 0))) },
	"gelu":       func(z float64) float64 { return z * (1 + math.Erf(z/math.Sqrt2)) / 2 },
	"silu":       func(z float64) float64 { return z / (1 + math.Exp(-z)) },
	"softplus":   func(z float64) float64 { return math.Log1p(math.Exp(z)) },
}

func TestEveryActivationEqualsItsRadialFormOnTheSphereAlone(t *testing.T) {
	for _, name := range ActivationNames() {
		query := "norm=3&theta=-0.5&activation=" + name
		p := partAt(t, "cut", query)
		around := p.Lines["around"]
		var want []float64
		for _, degrees := range around.X {
			want = append(want, textbook[name](3*math.Cos(float64(degrees)*math.Pi/180)-0.5))
		}
		if !floats.EqualApprox(curve(around, 0), want, 1e-12) || !floats.EqualApprox(curve(around, 1), want, 1e-12) {
			t.Errorf("%s: a form is not φ(w·x + θ)", name)
		}
		wantFacts(t, p, Facts{"lambda": "1.5", "peak": "2.5", "off": "0"})
		if largestDifference(partAt(t, "cut", query+"&radius=1.3").Lines["around"]) < 0.1 {
			t.Errorf("%s: the forms agree off the sphere", name)
		}
	}
}

func TestOnlyTheSigmoidHasACAndAGap(t *testing.T) {
	for _, name := range ActivationNames()[1:] {
		for _, part := range []string{"cut", "profiles", "scales"} {
			p := partAt(t, part, "activation="+name)
			if !math.IsNaN(float64(p.LogC)) || p.Facts["c"]+p.Facts["gap"] != "" || p.Map != nil {
				t.Errorf("%s of %s has ln C = %v and %v", part, name, p.LogC, p.Facts)
			}
		}
	}
}

func TestEachLevelLiesWhereItsUnitHasItsValue(t *testing.T) {
	for _, name := range ActivationNames() {
		p := partAt(t, "cut", "norm=6&theta=1&activation="+name)
		for _, level := range p.Levels {
			got := textbook[name](6*float64(level.Height) + 1)
			if math.Abs(got-float64(level.Value)) > 1e-12 || len(p.Shades) != len(p.Levels)+1 {
				t.Errorf("%s is %v at %+v", name, got, level)
			}
		}
	}
}

// The corners of the controls give a unit that is never on, one that is barely on, and one that is on everywhere.
func TestEveryCurveOfEveryActivationIsFinite(t *testing.T) {
	units := []string{"norm=0.1&theta=-14", "norm=10&theta=-14", "norm=10&theta=-9.99", "norm=4&theta=-4", "norm=0.1&theta=8"}
	for _, name := range ActivationNames() {
		for _, unit := range units {
			query := fmt.Sprint(unit, "&activation=", name)
			for _, part := range []string{"cut", "profiles", "normalisation"} {
				wantFiniteCurves(t, part, query)
			}
			for _, scheme := range Schemes {
				wantFiniteCurves(t, "scales", query+"&scheme="+scheme)
			}
		}
	}
}
