package display

import (
	"math"
	"testing"

	"basislab/models"
	"basislab/models/table"
)

func TestNumbersKeepSignificantDigits(t *testing.T) {
	for value, want := range map[float64]string{
		0.00040049:  "0.0004",
		123456:      "123000",
		-2.718:      "-2.72",
		1.5e-9:      "1.5e-09",
		999.9:       "1000",
		1.234e10:    "1.23e+10",
		math.Inf(1): "–",
	} {
		got := Number(value, 3)
		if got != want {
			t.Errorf("%v is written %s, want %s", value, got, want)
		}
	}
}

func TestSharesLogarithmsAndCellsAreWrittenForAReader(t *testing.T) {
	year := models.Variable{Type: table.Number, Low: 1990, High: 1999}
	colour := models.Variable{Type: table.Category, Levels: []string{"red", "green"}}
	for _, c := range []struct{ got, want string }{
		{Percent(0.1234), "12.3%"},
		{Percent(0.5), "50%"},
		{Percent(math.NaN()), "–"},
		{FromLog(math.Log(250)), "250"},
		{FromLog(-1000 * math.Ln10), "1e-1000"},
		{Amount(models.Variable{Unit: "kg"}, 1.2345), "1.23 kg"},
		{Amount(models.Variable{}, 1.2345), "1.23"},
		{Cell(year, 1994.56, 3), "1994.6"},
		{Cell(year, math.NaN(), 3), "–"},
		{Cell(colour, 1, 3), "green"},
		{Cell(colour, -1, 3), "–"},
		{Cell(models.Variable{Type: table.Date}, 365, 3), "1971-01-01"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
