package match

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// ridge charges each term this share of its own mean square. Without it the best
// rates fall towards 0, and the heights grow without limit and cancel. A term that
// is 1,000 times the unit's deviation costs as much as an error of 1% does.
const ridge = 1e-10

// comb is weighted least squares over exponentials whose rates lie [Ratio] apart, its
// teeth. One Gram matrix serves every run of neighbouring teeth. The constant is free.
type comb struct {
	z []float64
	// rootWeights sum to 1 in square. target is the profile less its mean, times those.
	rootWeights, target []float64
	mean                float64
	lowest, highest     float64

	// These describe the present teeth, each of which is exp(rate·(z − origin)).
	origin             float64
	basis, gram        dense.Matrix
	means, covariances []float64
}

func (c *comb) setPoints(p Points) {
	c.z = p.z
	c.lowest, c.highest = simd.Extremes(p.z)
	total := floats.Sum(p.weights)
	c.target = p.unit.Profile(p.z)
	c.mean = floats.Dot(c.target, p.weights) / total
	c.rootWeights = c.rootWeights[:0]
	for i, weight := range p.weights {
		root := math.Sqrt(weight / total)
		c.rootWeights = append(c.rootWeights, root)
		c.target[i] = root * (c.target[i] - c.mean)
	}
}

// originFor is the point at which exponentials of a rate's sign are largest. They are 1 there, and so cannot overflow.
func (c *comb) originFor(rate float64) float64 {
	if rate > 0 {
		return c.highest
	}
	return c.lowest
}

// setTeeth evaluates so many, from the rate of the first.
func (c *comb) setTeeth(firstRate float64, teeth int) {
	c.origin = c.originFor(firstRate)
	c.basis.Resize(teeth, len(c.z))
	c.gram.Resize(teeth, MostGaussians)
	c.means = c.means[:0]
	c.covariances = c.covariances[:0]
	rate := firstRate
	for j := range teeth {
		row := c.basis.Row(j)
		clear(row)
		simd.AddExp(row, c.z, 1, rate, c.origin)
		simd.MulAffine(row, row, c.rootWeights, 1, 0)
		c.means = append(c.means, simd.Dot(row, c.rootWeights))
		c.covariances = append(c.covariances, simd.Dot(row, c.target))
		rate *= Ratio
	}
}

// setGram fills the band that runs of up to so many teeth need: row j has the covariances of tooth j with j, j − 1, ….
func (c *comb) setGram(longestRun int) {
	for j := range c.basis.Rows {
		band := c.gram.Row(j)
		for lag := range min(longestRun, j+1) {
			product := simd.Dot(c.basis.Row(j), c.basis.Row(j-lag))
			band[lag] = product - c.means[j]*c.means[j-lag]
			if lag == 0 {
				band[lag] += ridge * product
			}
		}
	}
}

// run is the Cholesky factor of some neighbouring teeth. A longer run only adds a row to it.
type run struct {
	first, count int
	factor       [MostGaussians][MostGaussians]float64
	// whitened is the factor's inverse times the teeth's covariances with the target.
	whitened [MostGaussians]float64
	// explained is the part of the target's variance that the teeth account for.
	explained float64
}

// extend adds the next tooth to a run, and reports whether that one differs enough from the others.
func (c *comb) extend(r *run) bool {
	i := r.count
	band := c.gram.Row(r.first + i)
	row := &r.factor[i]
	pivot := band[0]
	covariance := c.covariances[r.first+i]
	for j := range i {
		value := band[i-j]
		for l := range j {
			value -= row[l] * r.factor[j][l]
		}
		row[j] = value / r.factor[j][j]
		pivot -= row[j] * row[j]
		covariance -= row[j] * r.whitened[j]
	}
	if !(pivot > 0) {
		return false
	}
	row[i] = math.Sqrt(pivot)
	r.whitened[i] = covariance / row[i]
	r.explained += r.whitened[i] * r.whitened[i]
	r.count++
	return true
}

// fit returns the run of so many teeth from a rate, or a shorter one if they are too much alike.
func (c *comb) fit(firstRate float64, count int) run {
	c.setTeeth(firstRate, count)
	c.setGram(count)
	var r run
	for r.count < count {
		if !c.extend(&r) {
			break
		}
	}
	return r
}

// sum returns the best one of so many Gaussians, from the rate of the first.
func (c *comb) sum(firstRate float64, count int) Sum {
	r := c.fit(firstRate, count)
	s := Sum{Constant: c.mean, Rate: firstRate, Origin: c.origin, Heights: make([]float64, r.count)}
	for i := r.count - 1; i >= 0; i-- {
		height := r.whitened[i]
		for j := i + 1; j < r.count; j++ {
			height -= r.factor[j][i] * s.Heights[j]
		}
		s.Heights[i] = height / r.factor[i][i]
		s.Constant -= s.Heights[i] * c.means[i]
	}
	return s
}
