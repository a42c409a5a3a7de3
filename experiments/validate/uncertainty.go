package validate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// confidence is that of the range which is given with an error.
const confidence = 0.9

// Mean is that of a value on each tested row, with how well the rows fix it.
type Mean struct {
	Value, StandardError float64
	// freedom is the degrees of freedom of the standard error.
	freedom float64
}

// MeanOver returns the mean of a value on each of some tested rows. Its standard error comes from the sums over
// the scheme's units, so it allows for whatever the rows of one unit share (Liang and Zeger 1986). Stretches of time are
// not quite independent, and n of them whose neighbours correlate by r count as n·(1 − r)/(1 + r).
func (s Scheme) MeanOver(rows []int, values []float64) Mean {
	units := s.Units(rows)
	if s.Kind != ByTime {
		return meanOver(units, values, 0)
	}
	return meanOver(units, values, persistence(units, deviations(values)))
}

// meanOver takes the correlation r of neighbouring units as given.
func meanOver(units []int, values []float64, r float64) Mean {
	m := Mean{Value: stat.Mean(values, nil), StandardError: math.Inf(1), freedom: 1}
	sums := sumsOver(units, deviations(values))
	count := float64(len(sums))
	if count < 2 {
		return m
	}
	// A unit that has most of the rows sets the mean, and so lies near it. The jackknife undoes that, and
	// such a unit leaves fewer that count: Kish's 1/Σshare².
	shares := sumsOver(units, slices.Repeat([]float64{1 / float64(len(units))}, len(units)))
	for unit, share := range shares {
		sums[unit] *= (1 - 1/count) / (1 - share)
	}
	effective := max(count*(1-r)/(1+r), 2)
	m.StandardError = math.Sqrt(floats.Dot(sums, sums)*count/(effective-1)) / float64(len(units))
	m.freedom = max(min(effective, 1/floats.Dot(shares, shares))-1, 1)
	return m
}

// persistence is the correlation, about 0, of the values' sums over neighbouring units. It is never negative.
func persistence(units []int, values []float64) float64 {
	sums := sumsOver(units, values)
	squares := floats.Dot(sums, sums)
	if squares == 0 {
		return 0
	}
	return max(floats.Dot(sums[1:], sums[:len(sums)-1])/squares, 0)
}

func sumsOver(units []int, values []float64) []float64 {
	sums := make([]float64, slices.Max(units)+1)
	for i, unit := range units {
		sums[unit] += values[i]
	}
	return sums
}

func deviations(values []float64) []float64 {
	centred := slices.Clone(values)
	floats.AddConst(-stat.Mean(values, nil), centred)
	return centred
}

// quantile is that of Student's t.
func (m Mean) quantile(p float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: m.freedom}.Quantile(p)
}

// RootRange returns a confidence interval for the root of a mean of squares. It is symmetric in the logarithm,
// since a mean of squares is skewed.
func (m Mean) RootRange() (low, high float64) {
	if m.Value == 0 {
		return 0, 0
	}
	factor := math.Exp(m.quantile((1+confidence)/2) * m.StandardError / m.Value / 2)
	return math.Sqrt(m.Value) / factor, math.Sqrt(m.Value) * factor
}

// ShareRange returns Wilson's confidence interval for a mean of zeros and ones, over the number of independent
// rows that would fix it as well.
func (m Mean) ShareRange() (low, high float64) {
	p := m.Value
	n := m.freedom + 1
	if m.StandardError > 0 {
		n = p * (1 - p) / (m.StandardError * m.StandardError)
	}
	t := m.quantile((1 + confidence) / 2)
	centre := (n*p + t*t/2) / (n + t*t)
	half := t * math.Sqrt(n*p*(1-p)+t*t/4) / (n + t*t)
	return max(centre-half, 0), min(centre+half, 1)
}

// IsPositive reports whether the mean is above 0 by a one-sided t-test at some level.
func (m Mean) IsPositive(level float64) bool { return m.Value > m.quantile(1-level)*m.StandardError }

const (
	// An error that is leastRatio times another, in its mean square, differs clearly if that is beyond noise.
	// At plainRatio it does so regardless: among few groups, one that is missed badly is the very thing to tell.
	leastRatio, plainRatio = 1.3, 2.5
)

// IsClearlyWorse reports whether the losses of some tested rows under this scheme are clearly larger than the usual ones,
// which the same rows have under another.
func (s Scheme) IsClearlyWorse(rows []int, losses, usual []float64) bool {
	ratio := floats.Sum(losses) / floats.Sum(usual)
	excess := s.MeanOver(rows, floats.SubTo(make([]float64, len(rows)), losses, usual))
	return ratio > plainRatio || ratio > leastRatio && excess.IsPositive(Significance)
}
