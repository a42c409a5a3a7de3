package mathml

import (
	"regexp"
	"strings"
	"testing"

	"basislab/models"
	"basislab/models/formula"
	"basislab/models/unit"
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

func TestAPredictionShowsItsLinkAndItsOffsetWithNamesAsText(t *testing.T) {
	tags := regexp.MustCompile("<[^>]*>")
	for want, c := range map[string]struct {
		target models.Variable
		groups string
	}{
		"days=exp(a0+∑kakφk(x))":               {models.Variable{Name: "days", Link: models.LogLink}, ""},
		"&lt;b&gt;=100·σ(a0+∑kakφk(x)+b&amp;)": {models.Variable{Name: "<b>", Link: models.LogitLink, Ceiling: new(100.0)}, "&"},
		"prediction=a0+∑kakφk(x)+bid":          {models.Variable{Name: "a very long name indeed"}, "id"},
	} {
		var page strings.Builder
		err := Prediction(c.target, c.groups).Render(t.Context(), &page)
		got := tags.ReplaceAllString(page.String(), "")
		if err != nil || got != want {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
}

func textOf(t *testing.T, kind unit.Kind) string {
	t.Helper()
	var page strings.Builder
	if err := Formula(kind).Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(page.String(), "<mi></mi>") {
		t.Errorf("%s has a function without a name", kind.Name())
	}
	return regexp.MustCompile("<[^>]*>").ReplaceAllString(page.String(), "")
}

func TestTheKindsOfActivationsReadAsInATextbook(t *testing.T) {
	for want, kind := range map[string]unit.Kind{
		"GELU(∑jwjxj+θ)":               unit.GELU.Ridge,
		"GELUtanh(∑jwjxj+θ)":           unit.GELUTanh.Ridge,
		"(ReLU(z0−λ|x−t|2))2":          unit.ReLU2.Radial,
		"SiLU(∑jwjxj+θ)(∑jvjxj+η)":     unit.SiLU.Gated,
		"LeakyReLUα(∑jwjxj+θ)":         unit.LeakyReLU.Ridge,
		"ELUα(z0−λ|x−t|2)(y0−κ|x−s|2)": unit.ELU.RadialGated,
		"exp(−μ2|x−t|2)(∑jvjxj+η)":     unit.GatedGaussian,
	} {
		got := textOf(t, kind)
		if got != want {
			t.Errorf("%s is %s, want %s", kind.Name(), got, want)
		}
	}
}

func TestNoTwoKindsOfActivationsLookAlike(t *testing.T) {
	seen := map[string]string{}
	for _, activation := range unit.Activations {
		for _, kind := range activation.Kinds() {
			text := textOf(t, kind)
			if seen[text] != "" {
				t.Errorf("%s and %s are both %s", kind.Name(), seen[text], text)
			}
			seen[text] = kind.Name()
		}
	}
}
