package hybrid

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
)

// teacher is the weighted sum of the members, which the final network imitates.
type teacher struct {
	network models.Network
	members []models.Network
	prior   train.Prior

	// tolerance is the distance from it that counts as none, and unitPrice is the distance that a unit is worth.
	tolerance, unitPrice float64
	// residuals are its leave-one-out residuals. They are nil after a merge by folds.
	residuals []train.Residual
}

// newTeacher sums the members that have a share.
func newTeacher(members []member, shares []float64) *teacher {
	t := &teacher{}
	var priors []train.Prior
	var keptShares []float64
	for i, m := range members {
		if shares[i] != 0 {
			t.members = append(t.members, m.network)
			priors = append(priors, m.prior)
			keptShares = append(keptShares, shares[i])
		}
	}
	t.network = models.Blend(t.members, keptShares)
	t.prior = meanPrior(priors, keptShares, floats.Sum(shares))
	return t
}

// meanPrior averages the priors' variances, not their precisions. An input then stays on if any member uses it.
func meanPrior(priors []train.Prior, shares []float64, totalShare float64) train.Prior {
	meanPrecision := func(of func(train.Prior) float64) float64 {
		variance := 0.0
		for i, prior := range priors {
			variance += shares[i] / totalShare / of(prior)
		}
		return 1 / variance
	}
	mean := train.Prior{Input: make([]float64, len(priors[0].Input))}
	for j := range mean.Input {
		mean.Input[j] = meanPrecision(func(p train.Prior) float64 { return p.Input[j] })
	}
	for role := range mean.Role {
		mean.Role[role] = meanPrecision(func(p train.Prior) float64 { return p.Role[role] })
	}
	mean.NoisePrecision = meanPrecision(func(p train.Prior) float64 { return p.NoisePrecision })
	return mean
}

// over returns the teacher over the listed features alone.
func (t *teacher) over(features []int) *teacher {
	narrow := *t
	narrow.network = t.network.Remap(features)
	narrow.prior.Input = dense.Pick(t.prior.Input, features)
	narrow.members = make([]models.Network, len(t.members))
	for i, m := range t.members {
		narrow.members[i] = m.Remap(features)
	}
	return &narrow
}

// toleranceFor returns the tolerance of a teacher that expects some error on new rows.
func toleranceFor(expectedError float64) float64 {
	return pruneTolerance * max(expectedError, leastExpectedError)
}
