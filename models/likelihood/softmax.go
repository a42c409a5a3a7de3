package likelihood

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Softmax is one of so many classes, whose [Probabilities] are the softmax of the scores.
type Softmax int

const (
	// leastProbability keeps logarithms and divisions finite.
	leastProbability = 1e-60
	// negligibleShare is the share of a class in a target below which its logarithm is not worth taking.
	negligibleShare = 1e-9
	// leastCurvature and leastRoot keep a row of which the model is certain from being divided by zero.
	leastCurvature = 1e-6
	leastRoot      = 1e-9
)

// Scaling changes nothing.
func (Softmax) Scaling(_, _ float64) (shift, scale float64) { return 0, 1 }

// HasIdentityLink is false.
func (Softmax) HasIdentityLink() bool { return false }

// Outputs is the number of classes, or 1 for two.
func (s Softmax) Outputs() int {
	if s == 2 {
		return 1
	}
	return int(s)
}

// Classes is the number of classes.
func (s Softmax) Classes() int { return int(s) }

// firstScored is the first class that has an output.
func (s Softmax) firstScored() int { return s.Classes() - s.Outputs() }

// IsLeastSquares is false.
func (Softmax) IsLeastSquares() bool { return false }

// Link writes the probabilities into buffer.
func (Softmax) Link(buffer *dense.Matrix, scores dense.Matrix) dense.Matrix {
	Probabilities(buffer, scores)
	return *buffer
}

// Loss is the cross-entropy, −Σ weight·y·ln p.
func (Softmax) Loss(predictions, y dense.Matrix, weights []float64) float64 {
	loss := 0.0
	for class := range y.Rows {
		p := predictions.Row(class)
		for r, share := range y.Row(class) {
			if share <= negligibleShare {
				continue
			}
			if weights != nil {
				share *= weights[r]
			}
			loss -= share * math.Log(max(p[r], leastProbability))
		}
	}
	return loss
}

// MeanError is the log loss.
func (Softmax) MeanError(loss, rows float64) float64 { return loss / rows }

// ConstantScores are the log odds of each class against the first.
func (s Softmax) ConstantScores(y dense.Matrix, weights []float64) []float64 {
	const imaginedRows = 0.5 // Jeffreys's prior, which keeps the score of an absent class finite
	logCount := func(class int) float64 {
		if weights == nil {
			return math.Log(floats.Sum(y.Row(class)) + imaginedRows)
		}
		return math.Log(floats.Dot(y.Row(class), weights) + imaginedRows)
	}
	scores := make([]float64, s.Outputs())
	for output := range scores {
		scores[output] = logCount(s.firstScored()+output) - logCount(0)
	}
	return scores
}

// Calibrate finds the one factor with which the softmax of fitted indicators
// has the least log loss: temperature scaling. That changes no row's class.
func (s Softmax) Calibrate(fitted, y dense.Matrix, weights []float64) (shift, factor float64) {
	const leastFactor, mostFactor, factorCount = 0.5, 50, 30
	if s.Outputs() == 1 {
		shift = 0.5 // the two classes are even where the indicator is ½, and where the score is 0
	}
	shifted := fitted.Clone()
	floats.AddConst(-shift, shifted.Data)

	rows := TotalWeight(weights, y.Cols)
	factors := floats.LogSpan(make([]float64, factorCount), leastFactor, mostFactor)
	losses := make([]float64, factorCount)
	scores := shifted.Clone()
	for i, factor := range factors {
		floats.ScaleTo(scores.Data, factor, shifted.Data)
		// Without one imagined row that is wrong, separable classes would take the largest factor.
		oneWrongRow := factor / (2 * rows)
		losses[i] = MeanErrorOf(s, scores, y, weights) + oneWrongRow
	}
	return shift, factors[floats.MinIdx(losses)]
}

// Winsorise returns y, since the pull of one row on the scores is bounded already.
func (Softmax) Winsorise(y, _ dense.Matrix) dense.Matrix { return y }

// Gradient is p − y.
func (s Softmax) Gradient(dst *dense.Matrix, predictions, y dense.Matrix) {
	dst.Resize(s.Outputs(), y.Cols)
	for output := range dst.Rows {
		class := s.firstScored() + output
		copy(dst.Row(output), predictions.Row(class))
		simd.AddScaled(dst.Row(output), y.Row(class), -1)
	}
}

// Curvatures are the mean of p(1 − p) over the classes, which is (1 − Σp²)/classes.
func (s Softmax) Curvatures(predictions dense.Matrix) []float64 {
	curvatures := predictions.ColumnSquares()
	for r, squares := range curvatures {
		curvatures[r] = max(1-squares, leastCurvature) / float64(s.Classes())
	}
	return curvatures
}

// Terms is one fewer than the classes.
func (s Softmax) Terms() int { return s.Classes() - 1 }

// GaussNewton uses that the Hessian diag(p) − ppᵀ is a sum of outer products,
// one for each question "class c, or a later one?". With s = Σ_{k>c} p_k and
// q = p_c/(p_c + s), the term of class c has
//
//	root = √(q·s)·(e_c − p_{k>c}/s),  residual = (q·Σ_{k>c} y_k − (1 − q)·y_c)/√(q·s).
func (s Softmax) GaussNewton(roots dense.Matrix, residuals []float64, class int, predictions, y dense.Matrix) {
	var laterPBuffer, laterYBuffer, scaleBuffer [dense.BlockSize]float64
	laterP := laterPBuffer[:y.Cols]
	laterY := laterYBuffer[:y.Cols]
	for later := class + 1; later < y.Rows; later++ {
		simd.AddScaled(laterP, predictions.Row(later), 1)
		simd.AddScaled(laterY, y.Row(later), 1)
	}

	roots.Fill(nil)
	output := class - s.firstScored()
	ownY := y.Row(class)
	laterScale := scaleBuffer[:y.Cols]
	for r, p := range predictions.Row(class) {
		rest := laterP[r] + leastProbability
		q := p / (p + rest)
		root := math.Sqrt(q*rest) + leastRoot
		residuals[r] = (q*laterY[r] - (1-q)*ownY[r]) / root
		laterScale[r] = -root / rest
		if output >= 0 {
			roots.Set(output, r, root)
		}
	}
	for later := class + 1; later < y.Rows; later++ {
		simd.MulAffine(roots.Row(later-s.firstScored()), laterScale, predictions.Row(later), 1, 0)
	}
}

// SketchHessian writes ±√(p(1 − p)). The signs vary with the row and the
// output, so that the products of different outputs cancel over the rows.
func (Softmax) SketchHessian(roots, predictions dense.Matrix, firstRow int) {
	const phase = 7 // any will do but 0, at which every sine of the first row vanishes
	for output := range roots.Rows {
		for r, p := range predictions.Row(output) {
			sign := math.Sin(float64((output + 1) * (firstRow + r + phase)))
			roots.Set(output, r, math.Copysign(math.Sqrt(p*(1-p)), sign))
		}
	}
}

// NoisePrecision is 1: the probabilities say all there is about the scatter.
func (Softmax) NoisePrecision(_, _ float64) float64 { return 1 }

// LogLikelihood is −loss.
func (Softmax) LogLikelihood(loss, _ float64) float64 { return -loss }

// Optimism is γ, as in Akaike's information criterion.
func (Softmax) Optimism(degreesOfFreedom, _ float64) float64 { return degreesOfFreedom }
