package grow

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/likelihood"
)

// An input is tested through three probes: the input itself, and two waves over it that stand for any bend or wiggle.
const (
	straightProbe = iota
	evenProbe
	oddProbe
	probeCount
)

// screenIdleInputs ranks the features that are not active by a score test: how much
// of the residuals each would explain, straight or bent, alone or times an active
// input or a unit. It also counts those that chance would not explain; they come first.
func (g *Grower) screenIdleInputs() (ranked []int, significant int) {
	isActive := func(feature int) bool { return slices.Contains(g.active, feature) }
	idle := slices.DeleteFunc(dense.Indices(g.all.Features()), isActive)
	if len(idle) == 0 {
		return nil, 0
	}
	scores := g.scoreOverThreshold(idle)
	order := dense.Indices(len(idle))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return dense.Pick(idle, order), floats.Count(func(score float64) bool { return score > 1 }, scores)
}

// scoreOverThreshold returns, for each idle feature, the largest ratio of one of its test statistics to that test's threshold.
func (g *Grower) scoreOverThreshold(idle []int) []float64 {
	r := residualsOf(g.Network, g.Problem)
	probes := g.probesOf(idle)
	partners := g.partners(r, len(idle))
	interactions := interactionScores(probes, partners, r.gradient)
	gains := r.gains(probes, g.Problem.X, screeningRidge) // last, since it overwrites the probes

	distribution := g.Problem.Likelihood
	noisePrecision := distribution.NoisePrecision(g.Problem.Loss(r.predictions), g.Problem.TotalWeight())
	noiseVariance := 1/noisePrecision + likelihood.LeastNoiseVariance
	// Each statistic is about χ², and the threshold is about the largest that so many tests give by chance.
	threshold := func(tests int) float64 { return float64(distribution.Terms()) + 2*math.Log(float64(tests)) }

	scores := make([]float64, len(idle))
	for probe := range probeCount {
		tests := len(idle)
		if probe != straightProbe {
			tests *= probeCount
		}
		for j := range idle {
			row := probe*len(idle) + j
			alone := 2 * gains[row] / noiseVariance / threshold(tests)
			withPartner := interactions[row] / threshold(tests*(len(partners)+1))
			scores[j] = max(scores[j], alone, withPartner)
		}
	}
	return scores
}

// partners returns what an idle input may interact with: the first units and the
// active inputs or, before there are any, every input, if they are few enough.
func (g *Grower) partners(r residuals, idle int) [][]float64 {
	if len(g.active) == 0 && idle <= maxActive {
		return g.all.X.RowSlices()
	}
	units := r.unitValues.RowRange(0, min(r.unitValues.Rows, maxPartnerUnits))
	return slices.Concat(units.RowSlices(), g.Problem.X.RowSlices())
}

// probesOf returns, in a buffer, the straight probe of each listed feature, then the even ones, then the odd ones.
func (g *Grower) probesOf(features []int) dense.Matrix {
	if g.probes.Rows == 0 {
		g.probes = allProbes(g.all.X)
	}
	g.candidateValues.Resize(probeCount*len(features), g.all.Rows())
	for probe := range probeCount {
		for j, feature := range features {
			copy(g.candidateValues.Row(probe*len(features)+j), g.probes.Row(probe*g.all.Features()+feature))
		}
	}
	return g.candidateValues
}

// allProbes returns those of every row of x, in the same order. The waves are
// Chebyshev's T₂(t) and T₃(t) of t = tanh(probeSlope·x), so they stay bounded on outliers.
func allProbes(x dense.Matrix) dense.Matrix {
	probes := dense.New(probeCount*x.Rows, x.Cols)
	logistic := make([]float64, x.Cols)
	for j, feature := range x.RowSlices() {
		copy(probes.Row(straightProbe*x.Rows+j), feature)
		even := probes.Row(evenProbe*x.Rows + j)
		odd := probes.Row(oddProbe*x.Rows + j)
		floats.ScaleTo(logistic, 2*probeSlope, feature)
		simd.Logistic(logistic)
		for r, s := range logistic {
			t := 2*s - 1 // tanh z = 2σ(2z) − 1
			even[r] = 2*t*t - 1
			odd[r] = t * (4*t*t - 3)
		}
		floats.AddConst(-floats.Sum(even)/float64(len(even)), even)
	}
	return probes
}

// interactionScores returns, for each probe x, its largest statistic over the centred partners p:
//
//	Σ_outputs (Σ x·p·gradient)² / Σ(x·p·gradient)²
//
// Each term is a squared z-score that holds whatever the noise is.
func interactionScores(probes dense.Matrix, partners [][]float64, gradient dense.Matrix) []float64 {
	scores := make([]float64, probes.Rows)
	if len(partners) == 0 {
		return scores
	}
	const leastSquares = 1e-300 // a probe may be zero on every row
	statistics := dense.New(probes.Rows, len(partners))
	for _, ofOutput := range gradient.RowSlices() {
		sums, squares := productMoments(probes, partners, ofOutput)
		for i, sum := range sums.Data {
			statistics.Data[i] += sum * sum / (squares.Data[i] + leastSquares)
		}
	}
	for j := range scores {
		scores[j] = floats.Max(statistics.Row(j))
	}
	return scores
}

// productMoments returns Σ x·p·gradient and Σ(x·p·gradient)² for each probe x and each centred partner p.
func productMoments(probes dense.Matrix, partners [][]float64, gradient []float64) (sums, squares dense.Matrix) {
	means := make([]float64, len(partners))
	for k, partner := range partners {
		means[k] = floats.Sum(partner) / float64(len(partner))
	}
	sums = dense.New(probes.Rows, len(partners))
	squares = dense.New(probes.Rows, len(partners))
	var products, squaredProbes dense.Matrix
	for from, to := range dense.Blocks(probes.Cols) {
		block := probes.ColRange(from, to)
		products.Resize(len(partners), block.Cols)
		for k, partner := range partners {
			simd.MulAffine(products.Row(k), gradient[from:to], partner[from:to], 1, means[k])
		}
		sums.AddDots(1, block, products)

		squaredProbes.Resize(block.Rows, block.Cols)
		for j := range block.Rows {
			simd.MulAffine(squaredProbes.Row(j), block.Row(j), block.Row(j), 1, 0)
		}
		simd.MulAffine(products.Data, products.Data, products.Data, 1, 0)
		squares.AddDots(1, squaredProbes, products)
	}
	return sums, squares
}
