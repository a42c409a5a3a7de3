package playground

import (
	"math"
	"strings"
	"testing"
)

func TestAFormulaMeansWhatItSays(t *testing.T) {
	const x, y = 0.5, -0.25
	for source, want := range map[string]float64{
		"1/2 + x*y":                   0.375,
		"-x^2 + 2**3":                 7.75,
		"min(x, y) - max(x, abs(y))":  -0.75,
		"sin(pi*x) + floor(y)":        0,
		"0 < x < 1 ? 1 : 2":           1,
		"x > 0 and y >= 0 ? 1 : 2":    2,
		"not (x <= 0) or y > 0 ? 1:2": 1,
		"4000000000 * 4000000000":     1.6e19,
	} {
		f, err := parseFormula(source)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		got, err := f.at(x, y)
		if err != nil || math.Abs(got-want) > 1e-12 {
			t.Errorf("%s is %v, %v; want %v", source, got, err, want)
		}
	}
}

func TestAFormulaIsRefusedInAUsersWords(t *testing.T) {
	for source, want := range map[string]string{
		"x > 0":          "a comparison is not a number",
		"(x > 0) * 2":    "a comparison is not a number",
		"x ? 1 : 0":      "a comparison must come before ?",
		"x == 0 ? 1 : 0": "holds only numbers",
		"x % 2":          "holds only numbers",
		"1..9":           "holds only numbers",
		"true":           "holds only numbers",
		"sin":            "sin takes one number",
		"sin(x, y)":      "sin takes one number",
		"max(x)":         "max takes two numbers",
		"x(1 + y)":       "x is not a function",
		"ceil(x)":        "unknown name ceil",
		"sin(x":          "brackets do not pair up",
		"2x":             "a product needs its *",
		"sin(x) y":       `cannot be read at "y"`,
		"x +":            "cannot be read",
		" ":              "type a formula",
	} {
		if _, err := parseFormula(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", source, err, want)
		}
	}
}
