package classify

import (
	"slices"
	"sort"
)

// thresholds rise. They are fixed, so that none is a row's own probability, and are finer where a rare event's lie.
var thresholds = slices.Concat(
	steps(1, 10, 1),         // 0.0001 to 0.0009
	steps(10, 100, 10),      // 0.001 to 0.009
	steps(100, 1000, 20),    // 0.01 to 0.098
	steps(1000, 9900, 100),  // 0.1 to 0.98
	steps(9900, 10_000, 10), // 0.99 to 0.999
)

// steps counts in ten-thousandths, so that each threshold is the number that its decimal text is read as.
func steps(from, below, step int) []float64 {
	const whole = 10_000
	var values []float64
	for i := from; i < below; i += step {
		values = append(values, share(i, whole))
	}
	return values
}

// cell sums up the rows whose probabilities lie in one range.
type cell struct {
	rows, events int
	sum          float64
}

func (c cell) mean() float64 { return c.sum / float64(c.rows) }

func (c cell) plus(other cell) cell {
	return cell{rows: c.rows + other.rows, events: c.events + other.events, sum: c.sum + other.sum}
}

// Histogram sums up forecasts of an event. Its cell i has those whose probability reaches exactly i of the thresholds.
type Histogram []cell

// NewHistogram returns one that has no forecast.
func NewHistogram() Histogram { return make(Histogram, len(thresholds)+1) }

// Add counts a forecast, and whether the event happened.
func (h Histogram) Add(probability float64, happened bool) {
	c := &h[sort.Search(len(thresholds), func(i int) bool { return thresholds[i] > probability })]
	c.rows++
	c.sum += probability
	if happened {
		c.events++
	}
}

// Cutoff is what comes of predicting the event wherever its probability is at least a threshold.
type Cutoff struct {
	Threshold      float64 `json:"threshold"`
	TruePositives  int     `json:"true_positives"`
	FalseNegatives int     `json:"false_negatives"`
	FalsePositives int     `json:"false_positives"`
	TrueNegatives  int     `json:"true_negatives"`
}

// Confusion has the event as its first class.
func (c Cutoff) Confusion() Confusion {
	return Confusion{{c.TruePositives, c.FalseNegatives}, {c.FalsePositives, c.TrueNegatives}}
}

// Cutoffs has an entry for each of the fixed thresholds, in rising order.
func (h Histogram) Cutoffs() []Cutoff {
	var all, below cell
	for _, c := range h {
		all = all.plus(c)
	}
	cutoffs := make([]Cutoff, len(thresholds))
	for i, threshold := range thresholds {
		below = below.plus(h[i])
		caught := all.events - below.events
		cutoffs[i] = Cutoff{
			Threshold:      threshold,
			TruePositives:  caught,
			FalseNegatives: below.events,
			FalsePositives: all.rows - below.rows - caught,
			TrueNegatives:  below.rows - below.events,
		}
	}
	return cutoffs
}

// Rarer returns which of two classes has fewer rows. In a tie it is the second, which is "1", "true" or "yes".
func Rarer(counts []int) int {
	if counts[0] < counts[1] {
		return 0
	}
	return 1
}
