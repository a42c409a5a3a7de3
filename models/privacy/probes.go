package privacy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
)

const (
	// directionTolerance allows only for rounding. Weights follow a row's direction
	// loosely for innocent reasons: an outlier in the input that matters most, say.
	directionTolerance = 1e-3
	// A direction along one or two inputs is an axis or a diagonal, on which designed experiments have rows.
	leastLeadingWeights = 3
	leadingShare        = 0.05

	// atTheMean is the length below which a centre states no more than the inputs' means do.
	atTheMean = 1e-6
)

// probe is a point of the model, and how to compare it with the rows.
type probe struct {
	unit  int
	point []float64
	// mask is 1 for the features that are compared, and 0 for the rest.
	mask      []float64
	tolerance float64
	// levelsAreSafe spares a point that LeastSharedRows rows share.
	levelsAreSafe bool
}

// unitProbes returns the centres of the first layer's units, and their directions from both sides.
// Later layers state no point among the features.
func unitProbes(m *models.Model) (centres, directions []probe) {
	owners := m.Inputs.Owners()
	first := m.Layers()[0]
	if first.Projection != nil {
		return nil, projectedProbes(first, len(m.Inputs))
	}
	for k := range first.Network.Units() {
		block, at := first.Network.Unit(k)
		shape := block.Kind.Shape(block, at)
		// Cutting the vectors to len(owners) drops a sphere's lifted coordinate, which follows from the others.
		if !shape.Radial() {
			directions = append(directions, directionProbes(k, shape.Weights[:len(owners)], len(m.Inputs))...)
			continue
		}
		centre := slices.Clone(shape.Centre[:len(owners)])
		if first.Sphere != nil {
			// On a sphere the length of a centre is a spare parameter, so its direction may still be a row's.
			directions = append(directions, directionProbes(k, centre, len(m.Inputs))...)
			floats.Scale(first.Sphere.Radius, centre)
		}
		centres = append(centres, unitCentreProbes(k, centre, owners, len(m.Inputs))...)
	}
	return centres, directions
}

// projectedProbes returns the directions of a layer's projection, and those of its units through that projection.
func projectedProbes(layer models.Layer, inputs int) (directions []probe) {
	for _, weights := range layer.Projection.Weights.RowSlices() {
		directions = append(directions, directionProbes(NoUnit, weights, inputs)...)
	}
	for k := range layer.Network.Units() {
		block, at := layer.Network.Unit(k)
		shape := block.Kind.Shape(block, at)
		vector := shape.Weights
		if shape.Radial() {
			vector = shape.Centre
		}
		directions = append(directions, directionProbes(k, layer.Projection.PullBack(vector), inputs)...)
	}
	return directions
}

// unitCentreProbes compares a unit's centre on all the features and, where that differs, on those that it states.
func unitCentreProbes(unit int, centre []float64, owners []int, inputs int) []probe {
	if inputs < ManyInputs && floats.Norm(centre, 2) < atTheMean {
		return nil
	}
	probes := []probe{centreProbe(unit, centre, dense.Indices(len(centre)), owners)}

	// A centre is zero on the features that its unit never had, and may be a row on the rest.
	stated := slices.DeleteFunc(dense.Indices(len(centre)), func(f int) bool { return centre[f] == 0 })
	if len(stated) < len(centre) && countInputs(stated, owners) >= ManyInputs {
		probes = append(probes, centreProbe(unit, centre, stated, owners))
	}
	return probes
}

// ballProbes returns the centres of the interval's balls.
func ballProbes(m *models.Model) []probe {
	if m.Interval == nil || m.Interval.Cover == nil {
		return nil
	}
	cover := m.Interval.Cover
	owners := m.Inputs.Owners()
	var probes []probe
	for _, centre := range cover.Centres {
		probes = append(probes, ballProbe(centre, cover.Features, owners))
	}
	return probes
}

// ballProbe takes a centre that has only the listed features.
func ballProbe(centre []float64, features, owners []int) probe {
	point := make([]float64, len(owners))
	for i, feature := range features {
		point[feature] = centre[i]
	}
	return centreProbe(NoUnit, point, features, owners)
}

// centreProbe compares a centre with the rows on some of the features.
//
// Among d inputs, a point that knows nothing of the rows comes within a share r of
// a row's spacing with a chance of about r^d. Below ManyInputs the tolerance
// shrinks so that this chance stays Clearance^ManyInputs, or three in a million.
func centreProbe(unit int, centre []float64, features, owners []int) probe {
	p := probe{unit: unit, point: centre, mask: make([]float64, len(owners)), tolerance: Clearance}
	for _, feature := range features {
		p.mask[feature] = 1
	}
	inputs := countInputs(features, owners)
	if inputs < ManyInputs {
		p.tolerance = math.Pow(Clearance, ManyInputs/float64(inputs))
		p.levelsAreSafe = true
	}
	return p
}

// directionProbes returns a vector and its opposite at length 1, unless it is too plain to be a row's own.
func directionProbes(unit int, vector []float64, inputs int) []probe {
	least := leadingShare * floats.Norm(vector, math.Inf(1))
	leading := floats.Count(func(w float64) bool { return math.Abs(w) > least }, vector)
	if inputs < ManyInputs || leading < leastLeadingWeights {
		return nil
	}
	var probes []probe
	for _, sign := range []float64{1, -1} {
		point := dense.Scaled(sign/floats.Norm(vector, 2), vector)
		mask := slices.Repeat([]float64{1}, len(vector))
		probes = append(probes, probe{unit: unit, point: point, mask: mask, tolerance: directionTolerance})
	}
	return probes
}

// countInputs counts the columns that some features come from.
func countInputs(features, owners []int) int {
	inputs := dense.Pick(owners, features)
	slices.Sort(inputs)
	return len(slices.Compact(inputs))
}
