package explorer

import (
	"fmt"
	"math"
	"strconv"
	"testing"
)

func TestASurfaceHoldsWhatTheScalesSectionQuotes(t *testing.T) {
	const column, row = 28, 13 // C = 0.1 and |w| = 4, so θ = ln 10 − 4.
	for _, surface := range partAt(t, "surfaces", "").Surfaces {
		query := fmt.Sprintf("scheme=constant&count=%d&norm=4&theta=%v", surface.Count, math.Ln10-4)
		quoted, err := strconv.ParseFloat(partAt(t, "scales", query).Facts["epsilon"], 64)
		if err != nil {
			t.Fatal(err)
		}
		got := float64(surface.Errors[row*len(surface.LogCs)+column])
		const rounding = 0.03 // Two digits of ε, and two decimals of its logarithm.
		if math.Abs(got-math.Log10(quoted)) > rounding {
			t.Errorf("with %d scales the map has 10^%v, and the section %v", surface.Count, got, quoted)
		}
	}
}
