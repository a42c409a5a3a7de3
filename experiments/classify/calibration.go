package classify

import (
	"math"
	"slices"
)

// Bin is a point of a calibration plot: some rows with like probabilities.
type Bin struct {
	Rows      int     `json:"rows"`
	Events    int     `json:"events" doc:"The rows for which what was given a probability came true."`
	Predicted float64 `json:"predicted" doc:"The mean probability."`
}

const (
	// LeastBinRows keeps a bin's mean from being one row's probability, and its interval from spanning the plot.
	LeastBinRows = 10
	// mostBins is as many as a small plot can keep apart.
	mostBins = 12
	// leastSeparation is in standard errors. Bins that are nearer would differ mostly by chance.
	leastSeparation = 1
)

// Bins joins neighbouring cells, the nearest first, until the bins are few, large and distinct. Bins of equal width would
// put nearly all of a rare event's rows in the first, and bins of equal size nearly all of its events in the last.
// The outcomes play no part in the choice. There is no bin for fewer than [LeastBinRows] forecasts.
func (h Histogram) Bins() []Bin {
	cells := slices.DeleteFunc(slices.Clone(h), func(c cell) bool { return c.rows == 0 })
	for len(cells) > 1 {
		i, found := nextToJoin(cells)
		if !found {
			break
		}
		cells = slices.Replace(cells, i, i+2, cells[i].plus(cells[i+1]))
	}
	var bins []Bin
	for _, c := range cells {
		if c.rows >= LeastBinRows && !math.IsNaN(c.sum) {
			bins = append(bins, Bin{Rows: c.rows, Events: c.events, Predicted: c.mean()})
		}
	}
	return bins
}

// nextToJoin returns the first of the two nearest neighbours among those that may not stay apart.
func nextToJoin(cells []cell) (first int, found bool) {
	nearest := math.Inf(1)
	for i := range len(cells) - 1 {
		distance := separation(cells[i], cells[i+1])
		isSmall := min(cells[i].rows, cells[i+1].rows) < LeastBinRows
		mustJoin := isSmall || distance < leastSeparation || len(cells) > mostBins
		if mustJoin && distance < nearest {
			first, found, nearest = i, true, distance
		}
	}
	return first, found
}

// separation is how many standard errors apart two cells' shares of events are expected to lie. For a share p of n
// rows, 2·asin(√p) has a variance of about 1/n, whatever p is.
func separation(a, b cell) float64 {
	angle := func(c cell) float64 { return 2 * math.Asin(math.Sqrt(min(c.mean(), 1))) }
	return math.Abs(angle(a)-angle(b)) / math.Sqrt(1/float64(a.rows)+1/float64(b.rows))
}

// z90 is the normal quantile that leaves 5% on each side.
const z90 = 1.6448536269514722

// ShareInterval returns Wilson's 90% confidence interval for k events in n independent rows:
//
//	(k + z²/2 ± z·√(k(n − k)/n + z²/4)) / (n + z²)
//
// Unlike the normal interval, it has a width when k is 0 or n. It is NaN for no rows.
func ShareInterval(events, rows int) (lower, upper float64) {
	k := float64(events)
	n := float64(rows)
	centre := k + z90*z90/2
	radius := z90 * math.Sqrt(k*(n-k)/n+z90*z90/4)
	lower = (centre - radius) / (n + z90*z90)
	upper = (centre + radius) / (n + z90*z90)
	return min(max(lower, 0), k/n), max(min(upper, 1), k/n) // so that rounding leaves 0 and 1 exact
}
