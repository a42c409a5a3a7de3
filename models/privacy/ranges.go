package privacy

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// RoundOutwards widens a range to round numbers, by a tenth at most.
func RoundOutwards(low, high float64) (float64, float64) {
	if !(high > low) {
		return math.Floor(low), math.Floor(low) + 1
	}
	g := gridOf(low, high)
	below := g.at(math.Floor(g.steps(low)))
	above := g.at(math.Ceil(g.steps(high)))
	return min(below, low), max(above, high) // Rounding error must not narrow the range.
}

// Range returns round numbers that enclose some values, of which none is NaN, and that quote no single row.
func Range(values []float64) (low, high float64) {
	low, high = RoundOutwards(floats.Min(values), floats.Max(values))
	return Conceal(low, high, values)
}

// Conceal widens a rounded range where an end is one of the values.
//
// Rounding leaves an extreme that is round already, such as the age of the
// oldest patient, as it is. Such an end moves strictly outwards, to a coarser
// grid. It stays if LeastSharedRows rows have it, and never crosses zero.
func Conceal(low, high float64, values []float64) (float64, float64) {
	g := gridOf(low, high)
	if isRare(low, values) {
		low = g.below(low)
	}
	if isRare(high, values) {
		high = -g.below(-high)
	}
	return low, high
}

// isRare reports whether some of the values equal this one, but too few to make it a level.
func isRare(value float64, values []float64) bool {
	copies := floats.Count(func(v float64) bool { return v == value }, values)
	return copies > 0 && copies < LeastSharedRows
}

// grid is the multiples of 10^exponent.
type grid struct{ exponent float64 }

const (
	// leastSteps is the fewest steps of its grid that a range spans. It spans under ten times as many.
	leastSteps = 20
	// coarseSteps is how many steps of the grid make one of the coarser grid.
	coarseSteps = 5
)

func gridOf(low, high float64) grid {
	return grid{exponent: math.Floor(math.Log10((high - low) / leastSteps))}
}

// steps and at convert between a value and its place on the grid. Each uses a
// whole power of ten, which is exact where its reciprocal is not.
func (g grid) steps(value float64) float64 {
	if g.exponent < 0 {
		return value * math.Pow(10, -g.exponent)
	}
	return value / math.Pow(10, g.exponent)
}

func (g grid) at(steps float64) float64 {
	if g.exponent < 0 {
		return steps / math.Pow(10, -g.exponent)
	}
	return steps * math.Pow(10, g.exponent)
}

// below returns the nearest point of the coarser grid that is strictly below a
// point of this one. Zero stays: it says only that no value has the other sign.
func (g grid) below(value float64) float64 {
	if value == 0 {
		return 0
	}
	previous := math.Round(g.steps(value)) - 1
	return min(g.at(coarseSteps*math.Floor(previous/coarseSteps)), value)
}
