package privacy

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestARangeEnclosesTheValuesAndQuotesNoSingleRow(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for trial := range 2000 {
		step := math.Pow(10, float64(trial%9-4))
		values := make([]float64, 4)
		for i := range values {
			values[i] = step * float64(rng.IntN(400)-100*(trial%3))
		}
		low, high := Range(values)
		least := floats.Min(values)
		greatest := floats.Max(values)
		switch {
		case low > least || high < greatest || high-low > 1.6*(greatest-least):
			t.Fatalf("%v got the range %v to %v", values, low, high)
		case low == least && low != 0 || high == greatest && high != 0:
			t.Fatalf("the range %v to %v quotes one of %v", low, high, values)
		case least >= 0 && low < 0:
			t.Fatalf("%v are never negative, and their range starts at %v", values, low)
		}
	}
}

func TestARangeKeepsAnEndThatManyRowsShare(t *testing.T) {
	low, high := Range(slices.Repeat([]float64{1, 2, 3, 4, 5}, LeastSharedRows))
	if low != 1 || high != 5 {
		t.Errorf("a rating from 1 to 5 got the range %v to %v", low, high)
	}
}
