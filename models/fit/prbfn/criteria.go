package prbfn

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/models/likelihood"
)

// significance is the level of the method's tests, which its authors leave open.
const significance = 0.05

// unitFit is the regression t = w·φ + w₀ of a target on one unit's values, by its centred sums of products.
type unitFit struct {
	rows             float64
	phiPhi, phiT, tT float64
}

// leastPhiPhi is the sum of squares below which a unit is a constant.
const leastPhiPhi = 1e-20

func fitUnit(phi, t []float64) unitFit {
	n := float64(len(t))
	return unitFit{
		rows:   n,
		phiPhi: n * stat.PopVariance(phi, nil),
		phiT:   (n - 1) * stat.Covariance(phi, t, nil),
		tT:     n * stat.PopVariance(t, nil),
	}
}

// noiseVariance is the mean squared residual at some weight.
func (f unitFit) noiseVariance(w float64) float64 {
	return max((f.tT-2*w*f.phiT+w*w*f.phiPhi)/f.rows, likelihood.LeastNoiseVariance)
}

// logLikelihood is −N ln σ̂ at the least-squares weight, less its constant.
func (f unitFit) logLikelihood() float64 {
	w := 0.0
	if f.phiPhi > leastPhiPhi {
		w = f.phiT / f.phiPhi
	}
	return -f.rows / 2 * math.Log(f.noiseVariance(w))
}

// logEvidence is the score under a prior w ~ N(0, β²), with noise of deviation α:
//
//	−(N − 1) ln α − ½ ln N − ½ ln(1 + β²·S_φφ/α²)
//
// At the fixed point of the evidence, β = |w|.
func (f unitFit) logEvidence() float64 {
	w := f.fixedPointWeight()
	variance := f.noiseVariance(w)
	return -((f.rows-1)*math.Log(variance) + math.Log(f.rows) + math.Log1p(w*w*f.phiPhi/variance)) / 2
}

// fixedPointWeight is the larger root of (N+1)·S_φφ·w² − (N+2)·S_φt·w + S_tt. With no root the unit explains nothing, and w is 0.
func (f unitFit) fixedPointWeight() float64 {
	n := f.rows
	discriminant := (n+2)*(n+2)*f.phiT*f.phiT - 4*(n+1)*f.phiPhi*f.tT
	if f.phiPhi > leastPhiPhi && discriminant >= 0 {
		return ((n+2)*f.phiT + math.Copysign(math.Sqrt(discriminant), f.phiT)) / (2 * (n + 1) * f.phiPhi)
	}
	return 0
}

// support is how well the rows support a model.
type support struct {
	logLikelihood float64 // less its constant
	parameters    int     // that are free
	rows          float64
}

// bic is Schwarz's criterion, of which the larger value wins.
func (s support) bic() float64 { return s.logLikelihood - float64(s.parameters)/2*math.Log(s.rows) }

// ratioTest returns the p-value of a model that is nested in s, by Wilks's χ² law.
func (s support) ratioTest(smaller support) float64 {
	law := distuv.ChiSquared{K: float64(max(s.parameters-smaller.parameters, 1))}
	return law.Survival(max(2*(s.logLikelihood-smaller.logLikelihood), 0))
}
