package formula

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

const testUnits, testInputs, testRows = 2, 3, 5

// testFields lists the shape of each field: w for each unit and input, t for
// each input, a for each unit, and the square M.
var testFields = []struct {
	name       string
	rows, cols int
}{
	{"w", testUnits, testInputs},
	{"t", 1, testInputs},
	{"a", testUnits, 1},
	{"M", testInputs, testInputs},
}

// parameters holds the test fields, one after another.
type parameters []float64

const parameterCount = testUnits*testInputs + testInputs + testUnits + testInputs*testInputs

func (p parameters) field(name string) (values dense.Matrix, first int) {
	for _, f := range testFields {
		if f.name == name {
			return dense.From(f.rows, f.cols, p[first:]), first
		}
		first += f.rows * f.cols
	}
	panic("no field " + name)
}

// point is one unit's parameters, and one row.
type point struct {
	w, t, x []float64
	a       float64
	m       dense.Matrix
}

func (p parameters) point(unit int, x []float64) point {
	w, _ := p.field("w")
	t, _ := p.field("t")
	a, _ := p.field("a")
	m, _ := p.field("M")
	return point{w: w.Row(unit), t: t.Row(0), x: x, a: a.At(unit, 0), m: m}
}

func sumOverInputs(term func(j int) float64) float64 {
	sum := 0.0
	for j := range testInputs {
		sum += term(j)
	}
	return sum
}

var dot = Sum(Mul(Param("w"), Feature))

// tapeCases gives each formula beside the same thing in plain Go.
var tapeCases = []struct {
	name    string
	formula Expr
	want    func(p point) float64
}{
	{"a fused dot product", dot, func(p point) float64 { return floats.Dot(p.w, p.x) }},
	{"one that is not fused", Sum(Mul(Feature, Param("w"))), func(p point) float64 { return floats.Dot(p.w, p.x) }},
	{"a fused norm", Sum(Square(Param("w"))), func(p point) float64 { return floats.Dot(p.w, p.w) }},
	{"the sum of a field", Sum(Param("w")), func(p point) float64 { return floats.Sum(p.w) }},
	{
		"a fused distance to a shared field",
		Sum(Square(Sub(Feature, Param("t")))),
		func(p point) float64 { return math.Pow(floats.Distance(p.x, p.t, 2), 2) },
	},
	{
		"a single number inside a sum",
		Sum(Sin(Add(Mul(Param("a"), Feature), Param("t")))),
		func(p point) float64 {
			return sumOverInputs(func(j int) float64 { return math.Sin(p.a*p.x[j] + p.t[j]) })
		},
	},
	{
		"a mix",
		Sum(Square(Mix("M", Mul(Param("w"), Feature)))),
		func(p point) float64 {
			return sumOverInputs(func(j int) float64 {
				mixed := sumOverInputs(func(l int) float64 { return p.m.At(j, l) * p.w[l] * p.x[l] })
				return mixed * mixed
			})
		},
	},
	{
		"a subtree that is used three times",
		Sub(Mul(dot, Logistic(dot)), Log(Add(Constant(1), Exp(dot)))),
		func(p point) float64 {
			z := floats.Dot(p.w, p.x)
			return z/(1+math.Exp(-z)) - math.Log(1+math.Exp(z))
		},
	},
	{
		"a node that is both arguments",
		Mul(dot, dot),
		func(p point) float64 { return math.Pow(floats.Dot(p.w, p.x), 2) },
	},
}

func randomValues(rng *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

func TestATapeGivesTheValuesOfItsFormula(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	params := parameters(randomValues(rng, parameterCount))
	x := dense.From(testInputs, testRows, randomValues(rng, testInputs*testRows))
	for _, c := range tapeCases {
		tape := NewTape(c.formula, params.field, x)
		for unit := range testUnits {
			for r, got := range tape.Forward(unit) {
				want := c.want(params.point(unit, x.Col(r)))
				if math.Abs(got-want) > 1e-12 {
					t.Errorf("%s, unit %d, row %d: got %v, want %v", c.name, unit, r, got, want)
				}
			}
		}
	}
}

func TestATapesDerivativesMatchCentralDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	params := parameters(randomValues(rng, parameterCount))
	x := dense.From(testInputs, testRows, randomValues(rng, testInputs*testRows))
	scale := randomValues(rng, testRows)
	for _, c := range tapeCases {
		tape := NewTape(c.formula, params.field, x)
		for unit := range testUnits {
			got := dense.New(parameterCount, testRows)
			tape.Backward(unit, scale, func(param int, derivatives []float64) { floats.Add(got.Row(param), derivatives) })
			for r := range testRows {
				scaledValue := func(p []float64) float64 { return scale[r] * c.want(parameters(p).point(unit, x.Col(r))) }
				want := fd.Gradient(nil, scaledValue, params, &fd.Settings{Formula: fd.Central})
				if !floats.EqualApprox(got.Col(r), want, 1e-8) {
					t.Errorf("%s, unit %d, row %d: got %v, want %v", c.name, unit, r, got.Col(r), want)
				}
			}
		}
	}
}

func TestASubtreeThatIsUsedTwiceIsComputedOnce(t *testing.T) {
	params := make(parameters, parameterCount)
	tape := NewTape(Add(Exp(dot), dot), params.field, dense.New(testInputs, testRows))
	if len(tape.nodes) != 3 {
		t.Errorf("the tape has %d nodes, want the dot product, exp and the addition", len(tape.nodes))
	}
}

func TestATapeRefusesWhatOneUnitCannotEvaluate(t *testing.T) {
	for name, e := range map[string]Expr{"a share": Share(Feature), "a name": Exp(Named("g", Feature)), "none": None} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it compiled")
				}
			}()
			NewTape(e, nil, dense.New(1, 1))
		})
	}
}
