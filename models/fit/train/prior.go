package train

import (
	"math"
	"slices"

	"basislab/models"
	"basislab/models/unit"
)

// Prior is a zero-mean Gaussian on a network's weights, given by its precisions (1/variance).
type Prior struct {
	// Input has one precision for each input, shared by its sigmoid weights and
	// its metric entries. A large one switches the input off: automatic relevance determination.
	Input []float64
	// Role holds the precision of every other parameter, by its role.
	Role PerRole
	// NoisePrecision is that of the target. It is 1 for classes.
	NoisePrecision float64
}

// PerRole holds a number for each role that a parameter can have.
type PerRole [unit.OutputBias + 1]float64

// startingPrecisions suit standardised features and targets: a centre lies among
// the rows, a threshold or an output weight is about 2, and the bias is nearly free.
var startingPrecisions = PerRole{unit.Position: 0.5, unit.Offset: 0.25, unit.OutputWeight: 0.25, unit.OutputBias: 0.01}

// StartingInputPrecision is such that a projection of so many standardised
// inputs has a deviation of 2 at most, which spans a sigmoid's step.
func StartingInputPrecision(inputs int) float64 {
	const projectionVariance = 4
	return max(1, float64(inputs)/projectionVariance)
}

// NewPrior returns the prior from which training starts.
func NewPrior(inputs int) Prior {
	return Prior{
		Input:          slices.Repeat([]float64{StartingInputPrecision(inputs)}, inputs),
		Role:           startingPrecisions,
		NoisePrecision: 1,
	}
}

// Clone returns a copy that shares nothing.
func (p Prior) Clone() Prior {
	p.Input = slices.Clone(p.Input)
	return p
}

// Penalties returns the weight decay of each of n's parameters, on the scale of the loss.
func (p Prior) Penalties(n models.Network) []float64 {
	return p.writePenalties(make([]float64, n.Size()), n.Slots())
}

func (p Prior) writePenalties(dst []float64, slots []models.Slot) []float64 {
	for i, slot := range slots {
		precision := p.Role[slot.Role]
		if slot.Role == unit.Sensitivity {
			precision = p.Input[slot.Input]
		}
		dst[i] = precision / p.NoisePrecision
	}
	return dst
}

// OutputRidge returns the weight decay of an output weight.
func (p Prior) OutputRidge() float64 { return p.Role[unit.OutputWeight] / p.NoisePrecision }

// Metric returns each input's typical weight, by which distances between rows are measured.
func (p Prior) Metric() []float64 {
	metric := make([]float64, len(p.Input))
	for j, precision := range p.Input {
		metric[j] = 1 / math.Sqrt(precision)
	}
	return metric
}
