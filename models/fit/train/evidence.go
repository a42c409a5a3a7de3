package train

import (
	"math"

	"basislab/models"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

// logEvidence is Laplace's approximation to ln p(rows | prior), up to a constant:
//
//	ln L(loss + ½wᵀΛw) − ½ ln det(JᵀJ + Λ) + ½ ln det Λ
//
// Λ holds the penalties, and ln L is the likelihood's own: for a number, whose
// noise variance is taken at its best value, it is −(n/2)·ln(·).
func (t *Trainer) logEvidence(hessianLogDet float64) float64 {
	penalisedLoss := t.solver.Cost()
	logOccamFactor := -hessianLogDet / 2
	for i, weight := range t.solver.Params {
		penalty := t.solver.Penalty[i]
		penalisedLoss += penalty * weight * weight / 2
		logOccamFactor += math.Log(penalty) / 2
	}
	return logOccamFactor + t.Problem.Likelihood.LogLikelihood(penalisedLoss, t.Problem.TotalWeight())
}

// weightSet sums up the weights that share a precision.
type weightSet struct {
	degreesOfFreedom float64 // γ = Σ(1 − penalty·variance)
	squares          float64 // Σw²
}

// precisionRange bounds a precision.
type precisionRange struct{ least, most float64 }

var (
	// An input may be switched off altogether.
	inputPrecisions = precisionRange{least: 1e-3, most: 1e8}
	// The other weights may not, or every unit would be flattened with them.
	rolePrecisions = precisionRange{least: 1e-3, most: 100}
	// The noise is at most the whole variance of a standardised target.
	noisePrecisions = precisionRange{least: 1, most: 1 / likelihood.LeastNoiseVariance}
)

// maxPrecisionChange is the factor by which a precision may move in a round.
// The update assumes that the weights are at their minimum, and a round stops short of it.
const maxPrecisionChange = 10

// move returns the precision that is nearest to the wanted one, and allowed.
func (r precisionRange) move(present, wanted float64) float64 {
	if math.IsNaN(wanted) {
		return present
	}
	return min(max(wanted, present/maxPrecisionChange, r.least), present*maxPrecisionChange, r.most)
}

// updatePrior applies MacKay's fixed-point rules, α ← γ/Σw² for the precision
// of each set of weights, and β ← (n − γ)/Σresidual² for that of the noise.
// variances is the diagonal of (JᵀJ + Λ)⁻¹.
func (t *Trainer) updatePrior(slots []models.Slot, variances []float64) {
	inputs := make([]weightSet, len(t.Prior.Input))
	roles := make([]weightSet, len(t.Prior.Role))
	t.DegreesOfFreedom = 0
	for i, slot := range slots {
		set := &roles[slot.Role]
		if slot.Role == unit.Sensitivity {
			set = &inputs[slot.Input]
		}
		weight := t.solver.Params[i]
		gamma := max(1-t.solver.Penalty[i]*variances[i], 0)
		set.degreesOfFreedom += gamma
		set.squares += weight * weight
		t.DegreesOfFreedom += gamma
	}

	t.InputDegreesOfFreedom = make([]float64, len(inputs))
	for j, set := range inputs {
		t.InputDegreesOfFreedom[j] = set.degreesOfFreedom
		t.Prior.Input[j] = inputPrecisions.move(t.Prior.Input[j], set.degreesOfFreedom/set.squares)
	}
	for _, role := range []unit.Role{unit.Position, unit.Offset, unit.OutputWeight} {
		// One imagined weight of the starting size steadies a set that has few.
		set := roles[role]
		wanted := (set.degreesOfFreedom + 1) / (set.squares + 1/startingPrecisions[role])
		t.Prior.Role[role] = rolePrecisions.move(t.Prior.Role[role], wanted)
	}

	residualFreedom := max(t.Problem.TotalWeight()-t.DegreesOfFreedom, 1)
	t.measureUnderstatement()
	wanted := t.Problem.Likelihood.NoisePrecision(t.solver.Cost()*(1+t.understatement), residualFreedom)
	t.Prior.NoisePrecision = noisePrecisions.move(t.Prior.NoisePrecision, max(wanted, t.KnownNoisePrecision))
}

func (t *Trainer) measureUnderstatement() {
	dispersed, ok := t.Problem.Likelihood.(likelihood.Dispersed)
	if !ok {
		return
	}
	p := t.Problem
	t.Network.SetParams(t.solver.Params)
	dispersion := dispersed.Dispersion(p.Predictions(t.Network.Evaluate(p.X)), p.Y, p.Weights)
	t.understatement = max(dispersion/(t.MeanError()+likelihood.LeastNoiseVariance)-1, 0)
}

// selectionCharge is what a degree of freedom counts for. It is more than 1, since each unit was picked from many.
const selectionCharge = 1.4

// Risk estimates the negative log likelihood of as many new rows as there are
// training rows: generalised cross-validation for a number, and Akaike's criterion for classes or a known noise.
func (t *Trainer) Risk() float64 {
	rows := t.Problem.TotalWeight()
	charge := selectionCharge * (1 + t.understatement) // a degree of freedom gains in proportion to the noise
	if t.KnownNoisePrecision > 0 {
		return t.KnownNoisePrecision*t.Loss + charge*t.DegreesOfFreedom
	}
	optimism := t.Problem.Likelihood.Optimism(charge*t.DegreesOfFreedom, rows)
	return optimism - t.Problem.Likelihood.LogLikelihood(t.Loss, rows)
}
