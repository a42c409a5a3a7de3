package fit

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// significance is the level of PRBFN's tests, which its authors leave open.
const significance = 0.05

// unitScores fits t = w·φ + w0 on a region. It returns the log likelihood less
// its constant, −N ln σ̂, and the evidence score under a prior w ~ N(0, β²):
//
//	−(N − 1) ln α − ½ ln N − ½ ln(1 + β²·S_φφ/α²)
//
// At the fixed point β = |w|, and w is the larger root of (N+1)·S_φφ·w² − (N+2)·S_φt·w + S_tt.
// With no root the unit explains nothing, and w is 0.
func unitScores(phi, t []float64) (likelihood, evidence float64) {
	n := float64(len(t))
	pp, tt, pt := n*stat.PopVariance(phi, nil), n*stat.PopVariance(t, nil), (n-1)*stat.Covariance(phi, t, nil)
	variance := func(w float64) float64 { return max((tt-2*w*pt+w*w*pp)/n, leastNoise) }
	var leastSquares, w float64
	if pp > 1e-20 {
		leastSquares = pt / pp
		if discriminant := (n+2)*(n+2)*pt*pt - 4*(n+1)*pp*tt; discriminant >= 0 {
			w = ((n+2)*pt + math.Copysign(math.Sqrt(discriminant), pt)) / (2 * (n + 1) * pp)
		}
	}
	return -n / 2 * math.Log(variance(leastSquares)), -((n-1)*math.Log(variance(w)) + math.Log(n) + math.Log1p(w*w*pp/variance(w))) / 2
}

// support is a model's log likelihood, less its constant, and its number of free parameters.
type support struct {
	likelihood float64
	size, rows int
}

// supportOf takes the MSE or the log loss.
func supportOf(meanError float64, classes bool, size, rows int) support {
	if classes {
		return support{-float64(rows) * meanError, size, rows}
	}
	return support{-float64(rows) / 2 * math.Log(max(meanError, leastNoise)), size, rows}
}

// bic is Schwarz's criterion, of which the larger value wins.
func (s support) bic() float64 { return s.likelihood - float64(s.size)/2*math.Log(float64(s.rows)) }

// ratioTest returns the p-value of a model that is nested in s.
func (s support) ratioTest(smaller support) float64 {
	return distuv.ChiSquared{K: float64(max(s.size-smaller.size, 1))}.Survival(max(2*(s.likelihood-smaller.likelihood), 0))
}
