package train

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

// RidgeFit is fixed units whose output weights fit a problem's labels by least squares.
type RidgeFit struct {
	// Units are left for the caller to fill in, if it needs the network.
	Units   []unit.Block
	Weights dense.Matrix
	Bias    []float64 // nil is zero
	// LeftOut is the prediction for each row when that row, or its group, is left out.
	LeftOut dense.Matrix
	// Risk grows with the error of those predictions. It is infinite if float64 cannot solve the system.
	Risk float64
}

// Unsolved returns the fit that loses to any other.
func Unsolved() RidgeFit { return RidgeFit{Risk: math.Inf(1)} }

// Solved reports whether the fit has weights.
func (f RidgeFit) Solved() bool { return dense.IsFinite(f.Risk) }

// LeastRisk returns the first of the fits with the least leave-one-out error.
func LeastRisk(fits ...RidgeFit) RidgeFit {
	return slices.MinFunc(fits, func(a, b RidgeFit) int { return cmp.Compare(a.Risk, b.Risk) })
}

// Ridge fits y (outputs × rows) to values (units × rows) and an unpenalised bias. Of the
// given ridges it takes the one with the least leave-one-out squared error, which is exact.
//
// Cost: O(units²·rows) for each ridge.
func Ridge(values, y dense.Matrix, sampling Sampling, ridges ...float64) RidgeFit {
	// Centring takes the bias out of the equations.
	basis, valueMeans := Centred(values, sampling.Weights)
	targets, targetMeans := Centred(y, sampling.Weights)
	roots := sampling.rootWeights()
	scaleColumns(basis, roots)
	scaleColumns(targets, roots)
	equations := NewNormalEquations(basis, targets)

	best := Unsolved()
	var whitened dense.Matrix
	for _, ridge := range ridges {
		if !equations.SetRidge(ridge) {
			continue
		}
		fit := RidgeFit{Weights: equations.Solve(), Bias: slices.Clone(targetMeans)}
		for output, weights := range fit.Weights.RowSlices() {
			fit.Bias[output] -= floats.Dot(weights, valueMeans)
		}

		residuals := targets.Clone()
		residuals.AddProduct(-1, fit.Weights, basis)
		whitened.Resize(basis.Rows, basis.Cols)
		whitened.Copy(basis)
		equations.Factor.Whiten(whitened)
		sampling.leaveOutOfRidge(residuals, whitened)

		fit.LeftOut, fit.Risk = sampling.subtractResiduals(y, residuals)
		best = LeastRisk(best, fit)
	}
	return best
}

// leastRidgeShare bounds 1 − leverage from below, for a row that the fit passes through.
const leastRidgeShare = 1e-6

// leaveOutOfRidge turns the residuals, in place, into those that the rows have when they are left out.
// whitened is L⁻¹ times the centred basis, so it lacks the bias, whose leverage is the row's share of the weight.
func (s Sampling) leaveOutOfRidge(residuals, whitened dense.Matrix) {
	rows := residuals.Cols
	total := likelihood.TotalWeight(s.Weights, rows)
	if s.Groups == nil {
		for r, leverage := range whitened.ColumnSquares() {
			share := max(1-leverage-s.Weight(r)/total, leastRidgeShare)
			for output := range residuals.Rows {
				residuals.Row(output)[r] /= share
			}
		}
		return
	}

	bias := dense.New(1, rows)
	for r := range rows {
		bias.Data[r] = math.Sqrt(s.Weight(r) / total)
	}
	whitened = whitened.Above(bias)
	for _, group := range s.groupRows(rows) {
		ofGroup := residuals.PickCols(group)
		leaveGroupOut(ofGroup, whitened.PickCols(group))
		for at, r := range group {
			residuals.ColRange(r, r+1).Copy(ofGroup.ColRange(at, at+1))
		}
	}
}

// subtractResiduals returns the predictions that have the given residuals, which
// are scaled by √weight, and the sum of those residuals' squares.
func (s Sampling) subtractResiduals(y, residuals dense.Matrix) (predictions dense.Matrix, squares float64) {
	predictions = y.Clone()
	for r := range y.Cols {
		root := math.Sqrt(s.Weight(r))
		for output := range y.Rows {
			residual := residuals.At(output, r)
			predictions.Row(output)[r] -= residual / root
			squares += residual * residual
		}
	}
	return predictions, squares
}

// Network returns the fit as a network, whose outputs are the fitted labels.
func (f RidgeFit) Network() models.Network {
	n := models.NewNetwork(f.Units[0].Inputs, f.Weights.Rows, f.Units...)
	n.Weights.Copy(f.Weights)
	copy(n.Bias, f.Bias)
	return n
}

// ScoringNetwork returns the fit as a network whose outputs are scores. judged is the rows for
// which LeftOut predicts. It reports false if the likelihood has no way from labels to scores.
func (f RidgeFit) ScoringNetwork(judged Problem) (models.Network, bool) {
	n := f.Network()
	calibrator, ok := judged.Likelihood.(likelihood.Calibrator)
	if !ok {
		return n, judged.Likelihood.HasIdentityLink()
	}
	shift, factor := calibrator.Calibrate(f.LeftOut, judged.Y, judged.Weights)
	floats.AddConst(-shift, n.Bias)
	floats.Scale(factor, n.Bias)
	floats.Scale(factor, n.Weights.Data)
	return n, true
}

// DistanceFromLabels returns the root of the weighted sum of some predictions' squared errors.
func (p Problem) DistanceFromLabels(predictions dense.Matrix) float64 {
	errors := p.Labels().Clone()
	floats.Sub(errors.Data, predictions.Data)
	scaleColumns(errors, p.rootWeights())
	return floats.Norm(errors.Data, 2)
}
