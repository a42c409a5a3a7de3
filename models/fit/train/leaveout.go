package train

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/optim"
)

// Residual is a score for a row that did not train the model, or an estimate of
// one, with how far it misses the target. Intervals are sized from these.
type Residual struct {
	// Row counts in the whole problem, from which any sample or fold was taken.
	Row         int
	Score, Size float64
}

// Residuals compares a score for each row with its target. It returns nil if the likelihood gives no intervals.
func (p Problem) Residuals(scores []float64) []Residual {
	distribution, ok := p.Likelihood.(likelihood.WithInterval)
	if !ok {
		return nil
	}
	residuals := make([]Residual, len(scores))
	for r, score := range scores {
		residuals[r] = Residual{Row: p.origin(r), Score: score, Size: distribution.Miss(score, p.Y.At(0, r))}
	}
	return residuals
}

// ScoresOf returns the residuals' scores, as a matrix of one row.
func ScoresOf(residuals []Residual) dense.Matrix {
	scores := dense.New(1, len(residuals))
	for r, residual := range residuals {
		scores.Data[r] = residual.Score
	}
	return scores
}

const (
	// maxResidualRows is plenty to fix a quantile.
	maxResidualRows = 20_000
	// manyRowsPerWeight makes the mean leverage 5% at most, so that how it varies among the rows hardly matters.
	manyRowsPerWeight = 20
	// MaxLeverageSize bounds the parameters for which JᵀJ is formed once, for the leverages.
	MaxLeverageSize = 1500
	// leastNetworkShare bounds a row's 1 − leverage from below. Further out, a network is far from its linearisation.
	leastNetworkShare = 0.05
)

// EstimateResiduals estimates the leave-one-out residuals of a network that was
// trained to its minimum under a prior, in the cheapest way that suits. It returns
// nil if none does; the recipe is then fitted again without some rows.
func EstimateResiduals(ctx context.Context, n models.Network, p Problem, prior Prior, rng *rand.Rand) ([]Residual, error) {
	if !p.IsNumber() {
		return nil, nil
	}
	residuals := MeanLeverageResiduals(n, p, rng)
	if residuals != nil || n.Size() > MaxLeverageSize {
		return residuals, nil
	}
	return LeaveOneOut(ctx, n, p, solverUnder(ctx, n, p, prior))
}

// MeanLeverageResiduals gives each row the mean leverage, parameters/rows, as
// generalised cross-validation does. It returns nil unless the target is a
// number, and the rows are independent and far outnumber the parameters.
func MeanLeverageResiduals(n models.Network, p Problem, rng *rand.Rand) []Residual {
	if !p.IsNumber() || p.Groups != nil || p.Rows() < manyRowsPerWeight*n.LiveSize() {
		return nil
	}
	leverage := float64(n.LiveSize()) / float64(p.Rows())
	sample := p.Sample(rng, maxResidualRows)
	residuals := sample.Residuals(n.Evaluate(sample.X).Data)
	for r := range residuals {
		residuals[r].Size /= 1 - leverage
	}
	return residuals
}

// LeaveOneOut estimates each row's residual had the row, or its group, been left
// out. That is exact for the network linearised at the solver's weights, which
// should be a minimum. Under a link it is one Newton step from there (Rad and
// Maleki 2020, approximate leave-one-out). It returns nil unless the target is a number.
//
// Cost: O(parameters²·rows), about that of two training steps.
func LeaveOneOut(ctx context.Context, n models.Network, p Problem, solver *optim.Solver) ([]Residual, error) {
	if !p.IsNumber() {
		return nil, nil
	}
	if err := solver.Linearise(ctx); err != nil {
		return nil, err
	}
	n.SetParams(solver.Params)
	model := linearisation{ctx: ctx, network: n, posterior: solver.Posterior()}
	var errors []float64
	if p.Groups == nil {
		errors = model.leaveRowsOut(p)
	} else {
		errors = model.leaveGroupsOut(p)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return p.Residuals(p.leftOutScores(n, errors)), nil
}

// mostLinkedShift bounds how far leaving a row out moves its score under a link.
// The link bends within that distance, so a longer Newton step means little.
const mostLinkedShift = 2

// leftOutScores returns the scores that have the given errors, as a [linearisation] finds them.
func (p Problem) leftOutScores(n models.Network, errors []float64) []float64 {
	if p.Likelihood.IsLeastSquares() {
		return p.scoresWithErrors(errors)
	}
	fitted := n.Evaluate(p.X)
	scores := p.Linearised(fitted).scoresWithErrors(errors)
	for r, centre := range fitted.Data {
		scores[r] = min(max(scores[r], centre-mostLinkedShift), centre+mostLinkedShift)
	}
	return scores
}

func (p Problem) scoresWithErrors(errors []float64) []float64 {
	scores := make([]float64, p.Rows())
	for r, y := range p.Y.Row(0) {
		scores[r] = y + errors[r]/math.Sqrt(p.Weight(r))
	}
	return scores
}

// linearisation is a network at its minimum, with the factor L of its penalised Hessian.
// Its methods return √weight·(score − y) for each row of the [Problem.Linearised], and stop short if ctx ends.
type linearisation struct {
	ctx       context.Context
	network   models.Network
	posterior *optim.Posterior // nil if the Hessian is singular; the leverages are then taken as 0
}

// visit passes Z = L⁻¹·J and the residuals of each block of rows. The hat matrix is ZᵀZ.
func (l linearisation) visit(p Problem, use func(whitened dense.Matrix, residuals []float64)) {
	objective := NewObjective(l.ctx, l.network, p)
	objective.Linearise(l.network.Params(), func(jacobian dense.Matrix, residuals []float64) bool {
		whitened := dense.New(0, len(residuals))
		if l.posterior != nil {
			whitened = l.posterior.Whiten(jacobian)
		}
		use(whitened, residuals)
		return l.ctx.Err() == nil
	})
}

// leaveRowsOut divides each residual by 1 − leverage.
func (l linearisation) leaveRowsOut(p Problem) []float64 {
	errors := make([]float64, 0, p.Rows())
	l.visit(p, func(whitened dense.Matrix, residuals []float64) {
		for r, leverage := range whitened.ColumnSquares() {
			errors = append(errors, residuals[r]/max(1-leverage, leastNetworkShare))
		}
	})
	return errors
}

func (l linearisation) leaveGroupsOut(p Problem) []float64 {
	errors := make([]float64, p.Rows())
	var whitened dense.Matrix
	for _, group := range p.groupRows(p.Rows()) {
		var residuals []float64
		l.visit(p.WithRows(group), func(block dense.Matrix, ofBlock []float64) {
			whitened.Resize(block.Rows, len(group))
			whitened.ColRange(len(residuals), len(residuals)+block.Cols).Copy(block)
			residuals = append(residuals, ofBlock...)
		})
		if l.ctx.Err() != nil {
			break
		}
		leaveGroupOut(dense.RowVector(residuals), whitened)
		for at, r := range group {
			errors[r] = residuals[at]
		}
	}
	return errors
}

// leaveGroupOut turns the residuals of a group's rows (outputs × rows), in place,
// into those that they have when the whole group is left out:
//
//	e = (I − ZᵀZ)⁻¹·r,
//
// where ZᵀZ is the group's block of the hat matrix. For one row that is r/(1 − leverage).
// Their growth has no tight bound: a network that has memorised a group has
// residuals near zero there, and only a large factor shows its error on a new one.
//
// Source: Cook and Weisberg (1982), Residuals and Influence in Regression.
func leaveGroupOut(residuals, whitened dense.Matrix) {
	if !solveComplement(residuals, whitened) { // the group alone decides some weight
		floats.Scale(1/leastRidgeShare, residuals.Data)
	}
}

// solveComplement sets each row r of m to (I − ZᵀZ)⁻¹·r, and reports whether that inverse exists.
// Where Z has more columns than rows it solves the smaller system, by Woodbury's identity:
//
//	(I − ZᵀZ)⁻¹ = I + Zᵀ(I − ZZᵀ)⁻¹Z
func solveComplement(m, z dense.Matrix) bool {
	size := min(z.Rows, z.Cols)
	complement := dense.Identity(size)
	solved := m
	byWoodbury := z.Cols > z.Rows
	if byWoodbury {
		complement.AddDots(-1, z, z)
		solved = dense.New(m.Rows, size)
		solved.AddDots(1, m, z)
	} else {
		complement.AddTransposedProduct(-1, z, z)
	}

	var factor dense.Cholesky
	if !factor.Factor(complement, nil) {
		return false
	}
	for _, row := range solved.RowSlices() {
		factor.Solve(row)
	}
	if byWoodbury {
		m.AddProduct(1, solved, z)
	}
	return true
}
