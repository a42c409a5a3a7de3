package mixed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

const (
	// leastGain, in nats of evidence, is what shared errors must gain on independent ones to be believed.
	leastGain = 2.5
	// rounds of choosing the covariance each follow so many updates of the prior.
	rounds, updates = 3, 3
	// strictness multiplies MacKay's precisions, so that a lone weight needs t² > strictness to stay, and not t² > 1.
	// Among few groups, a third of all useless inputs would pass the usual rule.
	strictness = 3
	// The precisions are over that of the error. They start where each function is worth a fraction of it.
	firstPrecision, leastPrecision, mostPrecision = 10, 1e-6, 1e9
)

// Estimate is a fitted mixed model.
type Estimate struct {
	// Fitted holds Φ·w (outputs × rows), which leaves the shared errors out.
	Fitted dense.Matrix
	// SharedVariance is that of the shared errors, summed over the outputs. It is 0 unless the evidence favours them.
	SharedVariance float64

	covariance covariance
}

// IsShared reports whether the rows share errors.
func (e Estimate) IsShared() bool { return e.SharedVariance > 0 }

// Decorrelate takes from each row's error, in place, what the others predict of it.
func (e Estimate) Decorrelate(errors []float64) { e.covariance.decorrelate(errors) }

// Weights returns how much each row tells of a mean, beside an independent row: 1/(V·1). In a group of n rows
// that is 1/(1 + (n − 1)·share), the inverse of Kish's design effect. Their sum is the effective number of rows.
func (e Estimate) Weights() []float64 {
	weights := e.covariance.times(slices.Repeat([]float64{1}, e.Fitted.Cols))
	for r, effect := range weights {
		weights[r] = 1 / effect
	}
	return weights
}

// DesignEffect returns xᵀVx/xᵀx, summed over the centred rows x of m: by how much the shared errors inflate the variance
// of a slope along them. It is large for an input that is constant within groups, and at most 1 for one that varies freely.
func (e Estimate) DesignEffect(m dense.Matrix) float64 {
	centred, _ := train.Centred(m, nil)
	var inflated, plain float64
	for _, x := range centred.RowSlices() {
		inflated += floats.Dot(x, e.covariance.times(x))
		plain += floats.Dot(x, x)
	}
	if plain == 0 {
		return 1
	}
	return inflated / plain
}

// Fit fits the mixed model to standardised features and their targets (outputs × rows). The covariance and the
// prior on w are those with the most evidence.
//
// Cost: O(functions²·sampleRows) for each covariance, with at most 113 functions, and O(functions·rows).
func Fit(x, y dense.Matrix, d Dependence) Estimate {
	sample := d.Sample()
	sampleX := x.PickCols(sample)
	sampleY, means := train.Centred(y.PickCols(sample), nil)
	b := newBasis(sampleX, sampleY)
	systems := newSystems(b.values(sampleX), sampleY, d.Pick(sample))

	best := search(systems[:1], b.sets())
	shared := search(systems[1:], b.sets())
	if shared.logEvidence > best.logEvidence+leastGain {
		best = shared
	}

	fitted := dense.New(y.Rows, y.Cols)
	fitted.Fill(means)
	for from, to := range dense.Blocks(y.Cols) {
		fitted.ColRange(from, to).AddProduct(1, best.weights, b.values(x.ColRange(from, to)))
	}
	return Estimate{
		Fitted:         fitted,
		SharedVariance: best.system.shape.share * residualVariance(y, fitted),
		covariance:     d.covariance(d.sets(), best.system.shape),
	}
}

func residualVariance(y, fitted dense.Matrix) float64 {
	variance := 0.0
	residuals := make([]float64, y.Cols)
	for output := range y.Rows {
		floats.SubTo(residuals, y.Row(output), fitted.Row(output))
		variance += stat.PopVariance(residuals, nil)
	}
	return variance
}

// system is the generalised least squares problem under one covariance.
type system struct {
	shape   shape
	gram    dense.Matrix // Φ·V⁻¹·Φᵀ
	moments dense.Matrix // Y·V⁻¹·Φᵀ
	squares float64      // the trace of Y·V⁻¹·Yᵀ
	logDet  float64      // of V
	rows    float64
}

func newSystems(values, y dense.Matrix, d Dependence) []system {
	sets := d.sets()
	plain := values.Above(y)
	whitened := plain.Clone()
	functions := whitened.RowRange(0, values.Rows)
	targets := whitened.RowRange(values.Rows, whitened.Rows)

	var systems []system
	for _, shape := range d.shapes(len(sets)) {
		whitened.Copy(plain)
		s := system{shape: shape, rows: float64(y.Cols)}
		s.logDet = d.covariance(sets, shape).whiten(whitened)
		s.gram = dense.New(values.Rows, values.Rows)
		s.gram.AddGram(functions)
		s.moments = dense.New(y.Rows, values.Rows)
		s.moments.AddDots(1, targets, functions)
		s.squares = floats.Sum(targets.ColumnSquares())
		systems = append(systems, s)
	}
	return systems
}

// solution is the most probable w of a system, under some precisions.
type solution struct {
	system      system
	weights     dense.Matrix
	factor      dense.Cholesky
	variance    float64 // σ²
	logEvidence float64
}

// solve integrates w out, and takes σ² at its best value. For n rows and k outputs, up to a constant,
//
//	ln evidence = −(k/2)·(n·ln σ² + ln det V + ln det(ΦV⁻¹Φᵀ + A) − ln det A),  where A holds the precisions.
func (s system) solve(precisions []float64) solution {
	solved := solution{system: s, weights: dense.New(s.moments.Rows, s.moments.Cols), logEvidence: math.Inf(-1)}
	if !solved.factor.Factor(s.gram, precisions) {
		return solved
	}
	solved.weights.Copy(s.moments)
	for _, row := range solved.weights.RowSlices() {
		solved.factor.Solve(row)
	}
	outputs := float64(s.moments.Rows)
	unexplained := s.squares - floats.Dot(solved.weights.Data, s.moments.Data)
	solved.variance = max(unexplained/(s.rows*outputs), likelihood.LeastNoiseVariance)

	complexity := solved.factor.LogDet()
	for _, precision := range precisions {
		complexity -= math.Log(precision)
	}
	solved.logEvidence = -outputs / 2 * (s.rows*math.Log(solved.variance) + s.logDet + complexity)
	return solved
}

// search takes turns at choosing among the systems and at updating the prior.
func search(systems []system, sets []int) solution {
	precisions := slices.Repeat([]float64{firstPrecision}, len(sets))
	precisions[0] = leastPrecision // the constant is free
	best := mostEvident(systems, precisions)
	for range rounds {
		for range updates {
			best.updatePrecisions(precisions, sets)
			best = best.system.solve(precisions)
		}
		best = mostEvident(systems, precisions)
	}
	return best
}

func mostEvident(systems []system, precisions []float64) solution {
	best := systems[0].solve(precisions)
	for _, s := range systems[1:] {
		solved := s.solve(precisions)
		if solved.logEvidence > best.logEvidence {
			best = solved
		}
	}
	return best
}

// updatePrecisions applies MacKay's rule, α ← γ·σ²/Σw², to each set but the constant's.
func (s solution) updatePrecisions(precisions []float64, sets []int) {
	if !dense.IsFinite(s.logEvidence) {
		return
	}
	freedom := make([]float64, slices.Max(sets)+1)
	squares := make([]float64, len(freedom))
	weightSquares := s.weights.ColumnSquares()
	for k, variance := range s.factor.InverseDiagonal() {
		freedom[sets[k]] += float64(s.weights.Rows) * max(1-precisions[k]*variance, 0)
		squares[sets[k]] += weightSquares[k]
	}
	for k := 1; k < len(sets); k++ {
		wanted := charged(freedom[sets[k]]) * s.variance / squares[sets[k]]
		if wanted > 0 { // and so not NaN
			precisions[k] = min(max(wanted, leastPrecision), mostPrecision)
		}
	}
}

// charged applies the strictness to a set's first degree of freedom, which decides whether the set stays at all.
func charged(freedom float64) float64 { return freedom + (strictness-1)*min(freedom, 1) }
