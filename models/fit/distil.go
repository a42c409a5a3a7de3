package fit

import (
	"context"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
)

const (
	// distilTolerance ends the training when a step gains less than this share of the loss.
	distilTolerance = 1e-5
	// distilDescentSteps is how many steps a network takes that is too large for Newton's.
	distilDescentSteps = 200
)

// distilBudget is a few seconds' work.
var distilBudget = train.Budget{Work: 4e10, LeastSteps: 20, MostSteps: 100}

// Distil trains all the weights of a model, in place, to give the wanted scores
// on raw rows. Those have no noise, so there is no prior.
func Distil(ctx context.Context, model *models.Model, raw, wanted dense.Matrix) error {
	n := model.Network
	p := train.Problem{X: model.Features(raw), Likelihood: model.Target.Likelihood()}
	p.Y = p.Predictions(wanted)
	if !train.NewtonPays(n, p) {
		return train.Descent{Steps: distilDescentSteps}.Run(ctx, n, p)
	}
	solver := train.NewSolver(ctx, n, p)
	solver.ScaleDamping = true // converted weights differ by many powers of ten
	solver.Tolerance = distilTolerance
	_, err := solver.Run(ctx, distilBudget.Steps(n, p))
	n.SetParams(solver.Params)
	return err
}
