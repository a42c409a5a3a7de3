package fit

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/table"
)

func TestLimitsFollowTheValuesAndTheName(t *testing.T) {
	const none = -1
	evenly := func(low, high float64) []float64 { return floats.Span(make([]float64, 100), low, high) }
	cases := []struct {
		name, unit     string
		y              []float64
		floor, ceiling float64
	}{
		{"change", "", evenly(-0.1, 0.9), none, none},
		{"days", "", evenly(0, 80), 0, none},
		{"survived", "", evenly(0.1, 0.9), 0, 1},
		{"concentration", "", evenly(0.001, 0.2), 0, none},
		{"share_infected", "", evenly(0.001, 0.2), 0, 1},
		{"propane", "", evenly(0.001, 0.2), 0, none},
		{"cover", "%", evenly(0, 0.9), 0, 100},
		{"PercentFat", "", evenly(3, 140), 0, none},
		{"fat_pct", "", evenly(3, 40), 0, 100},
		{"length", "", evenly(1, 100), 0, none},
		{"fahrenheit", "", evenly(96, 99.9), 0, none},
		{"germinated", "", append(evenly(0, 100), evenly(97, 100)[:20]...), 0, 100},
	}
	valueOf := func(limit *float64) float64 {
		if limit == nil {
			return none
		}
		return *limit
	}
	for _, c := range cases {
		got := withLimits(models.Variable{Name: c.name, Unit: c.unit, Type: table.Number}, c.y)
		if valueOf(got.Floor) != c.floor || valueOf(got.Ceiling) != c.ceiling {
			t.Errorf("%s has the limits %v and %v", c.name, valueOf(got.Floor), valueOf(got.Ceiling))
		}
	}
}
