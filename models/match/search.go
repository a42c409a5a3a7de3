package match

import (
	"math"
	"sync"
)

const (
	// MostGaussians is the most that stand in for one unit.
	MostGaussians = 8
	// Ratio is the step between the scales of one unit's Gaussians.
	Ratio = 1.5
	// Close is the error, as a share of a unit's standard deviation, within which a stand-in is said to match it.
	Close = 0.1

	// Rates are tried from leastRate to mostRate, over the deviation of z. At the first, a
	// Gaussian is a line to within 1%. At the last, it is on for the outermost row alone.
	leastRate, mostRate = 0.01, 30
	// The error has several minima in the rate. The search tries so many rates for each factor
	// of Ratio, and then halves its step around the best of them so many times.
	ratesPerRatio = 2
	halvings      = 3
)

// Search says how Gaussians are sought.
type Search struct {
	// Most is the largest number of them.
	Most int
	// MostExponent, unless it is 0, bounds s·r² at the point nearest to the centre. A Gaussian that is written
	// as height·exp(−s·r²) needs that, or it would underflow where the rows are.
	MostExponent float64
}

// candidate is the rate of a run's first tooth, and the variance that the run explains.
type candidate struct{ rate, explained float64 }

var combs = sync.Pool{New: func() any { return new(comb) }}

// Sums returns the best sum of one Gaussian, that of two, and so on. One has fewer where more cannot be told apart.
//
// Cost: about a hundred exponentials of each point.
func (s Search) Sums(p Points) []Sum {
	c := combs.Get().(*comb)
	defer combs.Put(c)
	c.setPoints(p)
	best := make([]candidate, s.Most)
	for _, direction := range directionsOf(p) {
		s.scan(c, direction*leastRate/p.deviation, s.largestRate(c, p, direction), best)
	}
	sums := make([]Sum, s.Most)
	for i, found := range best {
		switch {
		case found.rate != 0:
			rate := refine(c, found, i+1, s.largestRate(c, p, found.rate))
			sums[i] = c.sum(rate, i+1)
		case i > 0:
			sums[i] = sums[i-1]
		default:
			sums[i] = Sum{Constant: c.mean}
		}
	}
	return sums
}

// directionsOf lists the signs of the rates. A sigmoid is as much a unit of its antipode, since σ(z) = 1 − σ(−z).
func directionsOf(p Points) []float64 {
	switch {
	case p.deviation == 0:
		return nil
	case p.unit.Activation.IsSymmetric():
		return []float64{+1, -1}
	}
	return []float64{+1}
}

// largestRate is the size of the largest that a Gaussian in some direction may have.
func (s Search) largestRate(c *comb, p Points, direction float64) float64 {
	largest := mostRate / p.deviation
	if s.MostExponent == 0 {
		return largest
	}
	toCentre := math.Abs(p.unit.centreFor(direction) - c.originFor(direction))
	return min(largest, s.MostExponent/toCentre)
}

// centreFor is z at the centre of a Gaussian whose rate has some sign.
func (u Unit) centreFor(rate float64) float64 {
	if rate < 0 {
		return u.Trough()
	}
	return u.Peak()
}

// scan tries every run of teeth between two rates, and keeps in best[k−1] the best run of k.
func (s Search) scan(c *comb, least, largest float64, best []candidate) {
	for shift := range ratesPerRatio {
		firstRate := least * math.Pow(Ratio, float64(shift)/ratesPerRatio)
		teeth := 1 + int(math.Floor(math.Log(largest/math.Abs(firstRate))/math.Log(Ratio)))
		if teeth < 1 {
			continue
		}
		c.setTeeth(firstRate, teeth)
		c.setGram(s.Most)
		rate := firstRate
		for first := range teeth {
			r := run{first: first}
			for r.count < min(s.Most, teeth-first) && c.extend(&r) {
				if r.explained > best[r.count-1].explained {
					best[r.count-1] = candidate{rate: rate, explained: r.explained}
				}
			}
			rate *= Ratio
		}
	}
}

// refine returns the best first rate near a candidate's, for so many Gaussians.
func refine(c *comb, best candidate, count int, largest float64) float64 {
	largestFirst := largest / math.Pow(Ratio, float64(count-1))
	factor := math.Pow(Ratio, 1.0/ratesPerRatio)
	for range halvings {
		factor = math.Sqrt(factor)
		for _, rate := range [...]float64{best.rate * factor, best.rate / factor} {
			if math.Abs(rate) > largestFirst {
				continue
			}
			explained := c.fit(rate, count).explained
			if explained > best.explained {
				best = candidate{rate: rate, explained: explained}
				break
			}
		}
	}
	return best.rate
}

// Match is a sum with its error on some rows, over the unit's standard deviation there.
type Match struct {
	Sum
	Error float64
}

// Judge measures sums of ever more Gaussians on the rows, until one is within a tolerance. A sum takes
// the place of the one before only if it is closer, so the errors never rise.
func (r Rows) Judge(sums []Sum, moments Moments, tolerance float64) []Match {
	matches := make([]Match, 0, len(sums))
	for i, sum := range sums {
		found := Match{Sum: sum, Error: r.RelativeError(sum, moments)}
		if i > 0 && !(found.Error < matches[i-1].Error) {
			found = matches[i-1]
		}
		matches = append(matches, found)
		if found.Error < tolerance {
			break
		}
	}
	return matches
}

// RelativeError is [Rows.RMSError] over the unit's standard deviation, which the rows' moments give. A constant unit has none.
func (r Rows) RelativeError(s StandIn, moments Moments) float64 {
	if moments.IsConstant() {
		return 0
	}
	return r.RMSError(s) / moments.Deviation()
}
