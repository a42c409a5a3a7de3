package features

import (
	"slices"
	"testing"

	"basislab/models"
)

func TestDatesOfferTheCyclesThatTheyCanShow(t *testing.T) {
	cases := map[string]struct {
		step  float64
		count int
		want  []models.Cycle
	}{
		"thirty years":       {365.25, 30, nil},
		"five years' months": {30.4, 60, []models.Cycle{models.Year}},
		"ten months":         {30.4, 10, nil},
		"two years' days":    {1, 730, []models.Cycle{models.Year, models.Week}},
		"four days' hours":   {1.0 / 24, 96, []models.Cycle{models.Day}},
		"one instant":        {0, 20, nil},
	}
	for name, c := range cases {
		days := make([]float64, c.count)
		for i := range days {
			days[i] = 18_000 + c.step*float64(i)
		}
		got := visibleCycles(days)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s offer %v, want %v", name, got, c.want)
		}
	}
}
