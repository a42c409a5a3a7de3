package formula

import (
	"math"
	"testing"
)

func TestAProductIsRecognisedInOneOrderOnly(t *testing.T) {
	param, ok := Sum(Mul(Param("w"), Feature)).Product()
	if !ok || param != "w" {
		t.Errorf("Σ w·x gives %q, %v", param, ok)
	}
	for name, e := range map[string]Expr{
		"w·x":    Mul(Param("w"), Feature),
		"Σ x·w":  Sum(Mul(Feature, Param("w"))),
		"Σ w":    Sum(Param("w")),
		"Σ w·x²": Sum(Mul(Param("w"), Square(Feature))),
	} {
		if _, ok := e.Product(); ok {
			t.Errorf("%s passes for a product", name)
		}
	}
}

func TestAFormulaOfOneNumberHasItsValue(t *testing.T) {
	const a, z = 1.5, 0.7
	e := Sub(Add(Mul(Param("a"), Sin(Feature)), Log(Square(Feature))), Logistic(Exp(Scale(2, Feature))))
	got := e.At(z, func(string) float64 { return a })
	want := a*math.Sin(z) + math.Log(z*z) - 1/(1+math.Exp(-math.Exp(2*z)))
	if math.Abs(got-want) > 1e-15 {
		t.Errorf("got %v, want %v", got, want)
	}
}
