package notation

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestShortDecimalsAreRoundedAsStrconvRoundsThem(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		cell := strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(20)-6), 'f', rng.IntN(18), 64)
		want, _ := strconv.ParseFloat(cell, 64)
		if got, _, ok := ParseNumber(cell, Point); !ok || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s is read as %v", cell, got)
		}
	}
	for _, cell := range []string{"", ".", "-", "-.", "1-2", "+-1", "e"} {
		if IsNumber(cell) {
			t.Errorf("%q is read as a number", cell)
		}
	}
}

func TestANumberShowsItsDecimalMarkOrLeavesItOpen(t *testing.T) {
	for _, c := range []struct {
		cell, decimal string
		value         float64
		shows         Evidence
	}{
		{"12", Point, 12, ShowsNothing},
		{"1.5", Point, 1.5, ShowsPoint},
		{"0.234", Point, 0.234, ShowsPoint},
		{"1234.567", Point, 1234.567, ShowsPoint},
		{"1.234e2", Point, 123.4, ShowsPoint},
		{"1,234,567", Point, 1234567, ShowsPoint},
		{"12,34,567", Point, 1234567, ShowsPoint},
		{"-1,5", Comma, -1.5, ShowsComma},
		{"1.234,5", Comma, 1234.5, ShowsComma},
		{"-1.234", Point, -1.234, UnsurePoint},
		{"1.234", Comma, 1234, UnsurePoint},
		{"1,234", Comma, 1.234, UnsureComma},
		{"1,234", Point, 1234, UnsureComma},
		{"50 %", Point, 0.5, ShowsNothing},
		{"(€7)", Point, -7, ShowsNothing},
		{"7-", Point, -7, ShowsNothing},
		{"1.5D+02", Point, 150, ShowsPoint},
	} {
		value, shows, ok := ParseNumber(c.cell, c.decimal)
		if !ok || value != c.value || shows != c.shows {
			t.Errorf("%q with a decimal %s: got %v and evidence %d, want %v and %d",
				c.cell, c.decimal, value, shows, c.value, c.shows)
		}
	}
}
