package mathml

import (
	"regexp"
	"testing"

	"basislab/models/formula"
)

func TestBracketsStandOnlyWhereTheyAreNeeded(t *testing.T) {
	x := formula.Expr{Op: formula.OpFeature}
	two := formula.Constant(2)
	sum := formula.Add(x, two)
	expressions := map[string]formula.Expr{
		"xj+2+xj":     formula.Add(sum, x),
		"xj+2−(xj+2)": formula.Sub(sum, sum),
		"2(xj+2)":     formula.Mul(two, sum),
		"xj2":         formula.Square(x),
		"(xj+2)2":     formula.Square(sum),
		"−xj":         formula.Scale(-1, x),
		"−½xj":        formula.Scale(-0.5, x),
		"g(xj+2)":     formula.Named("g", sum),
	}
	tags := regexp.MustCompile(`<[^>]*>`)
	for want, e := range expressions {
		got := tags.ReplaceAllString(typesetter{}.expression(e), "")
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
