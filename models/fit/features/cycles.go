package features

import (
	"math"
	"slices"

	"basislab/models"
)

// leastTurns is how many times the dates must go round a cycle. Until part of it repeats, it cannot be told from a trend.
const leastTurns = 1.25

// visibleCycles returns those that some dates could show. By Nyquist's criterion a cycle needs dates that are at
// most half of it apart, so monthly dates offer the year alone, and daily ones the year and the week.
func visibleCycles(days []float64) []models.Cycle {
	distinct := slices.Compact(slices.Sorted(slices.Values(days)))
	leastStep := math.Inf(1)
	span := 0.0
	for i := 1; i < len(distinct); i++ {
		step := distinct[i] - distinct[i-1]
		leastStep = min(leastStep, step)
		span += step
	}

	var cycles []models.Cycle
	for _, cycle := range models.Cycles {
		period := float64(cycle)
		if leastStep <= period/2 && span >= leastTurns*period {
			cycles = append(cycles, cycle)
		}
	}
	return cycles
}
