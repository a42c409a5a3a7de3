package papers

import (
	"testing"

	"basislab/experiments"
)

func TestACellIsLostOnlyBeyondThePrintedDigits(t *testing.T) {
	errors := slide{slack: 0.005}
	accuracies := slide{slack: 0.05, percent: true}
	cases := []struct {
		slide           slide
		key, column     string
		tied, lost, won float64
	}{
		{slide: errors, key: "slides_pumadyn8", column: "1024", tied: 0.324, lost: 0.326, won: 0.3},
		{slide: accuracies, key: "slides_classification", column: "Sonar", tied: 92.26, lost: 92.2, won: 95},
	}
	for _, c := range cases {
		outcomes := []Outcome{{Trial: Trial{Row: "hybrid", Column: c.column}, Summary: new(experiments.Summary)}}
		for value, want := range map[float64]bool{c.tied: false, c.lost: true, c.won: false} {
			c.slide.measure = func(Outcome) float64 { return value }
			got := c.slide.cell(published()[c.key], Row{Name: "hybrid"}, c.column, outcomes)
			if got.Lost != want {
				t.Errorf("%v: %+v", value, got)
			}
		}
	}
}
