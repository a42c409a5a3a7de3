// Package privacy measures whether a model's numbers give back rows of its
// table, and rounds the ranges that a model states so that they quote no cell.
//
// A model states points: the centres of its radial units and of its interval's
// balls, and the directions of its ridge units. A point exposes a row when
//
//	|point − row| < tolerance · |row − the nearest different row|
//
// in standardised features. The measure looks only at the finished model, so it
// serves every recipe, import and conversion alike.
package privacy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
)

const (
	// Clearance is the tolerance of a centre that spans ManyInputs or more.
	Clearance = 0.2
	// ManyInputs is where a centre stops coming that near to a row by chance.
	ManyInputs = 8

	// LeastSharedRows is how many rows must share a value before it counts as
	// a level of the design, such as a dose, and not as one row's own.
	LeastSharedRows = 5

	// directionTolerance allows only for rounding. Weights follow a row's direction
	// loosely for innocent reasons: an outlier in the input that matters most, say.
	directionTolerance = 1e-3
	// A direction along one or two inputs is an axis or a diagonal, on which designed experiments have rows.
	leastLeadingWeights = 3
	leadingShare        = 0.05

	// atTheMean is the length below which a centre states no more than the inputs' means do.
	atTheMean = 1e-6
)

// Exposure is a point of the model that lies on a row.
type Exposure struct {
	// Unit is the unit that states the point, or NoUnit for a ball of the interval.
	Unit int
	// Clear is a centre nearby that does not expose the row, in standardised features. It is nil for a direction.
	Clear []float64
}

// NoUnit is the Unit of an exposure by the interval.
const NoUnit = -1

// HoldsRows reports whether a model says that it holds rows, or exposes one of
// the given ones (raw values, inputs × rows).
func HoldsRows(m *models.Model, raw dense.Matrix) bool {
	return m.HoldsRows || len(Exposures(m, raw)) > 0
}

// Exposures lists the points of a model that lie on one of the rows.
//
// Cost: O(units · features · rows), about that of a prediction for each row.
func Exposures(m *models.Model, raw dense.Matrix) []Exposure {
	centres, directions := unitProbes(m)
	centres = append(centres, ballProbes(m)...)

	var exposures []Exposure
	for _, h := range search(standardised(m.Inputs, raw), centres) {
		exposures = append(exposures, Exposure{Unit: h.unit, Clear: h.clear()})
	}
	for _, h := range search(normalised(m.Inputs, raw), directions) {
		exposures = append(exposures, Exposure{Unit: h.unit})
	}
	return exposures
}

// unitProbes returns the units' centres, and their directions from both sides.
func unitProbes(m *models.Model) (centres, directions []probe) {
	owners := m.Inputs.Owners()
	everyFeature := dense.Indices(len(owners))
	for k := range m.Network.Units() {
		block, at := m.Network.Unit(k)
		shape := block.Kind.Shape(block, at)
		vector := shape.Weights
		if shape.Radial() {
			vector = shape.Centre
		}
		vector = vector[:len(owners)] // a sphere's lifted coordinate follows from the others

		// On a sphere the length of a centre is a spare parameter, so its direction may still be a row's.
		if !shape.Radial() || m.Sphere != nil {
			directions = append(directions, directionProbes(k, vector, len(m.Inputs))...)
		}
		if !shape.Radial() {
			continue
		}
		centre := slices.Clone(vector)
		if m.Sphere != nil {
			floats.Scale(m.Sphere.Radius, centre)
		}
		if len(m.Inputs) < ManyInputs && floats.Norm(centre, 2) < atTheMean {
			continue
		}
		centres = append(centres, centreProbe(k, centre, everyFeature, owners))

		// A centre is zero on the features that its unit never had, and may be a row on the rest.
		stated := slices.DeleteFunc(slices.Clone(everyFeature), func(f int) bool { return centre[f] == 0 })
		if len(stated) < len(everyFeature) && countInputs(stated, owners) >= ManyInputs {
			centres = append(centres, centreProbe(k, centre, stated, owners))
		}
	}
	return centres, directions
}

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
	if inputs := countInputs(features, owners); inputs < ManyInputs {
		p.tolerance = math.Pow(Clearance, ManyInputs/float64(inputs))
		p.levelsAreSafe = true
	}
	return p
}

func directionProbes(unit int, vector []float64, inputs int) []probe {
	least := leadingShare * floats.Norm(vector, math.Inf(1))
	leading := floats.Count(func(w float64) bool { return math.Abs(w) > least }, vector)
	if inputs < ManyInputs || leading < leastLeadingWeights {
		return nil
	}
	var probes []probe
	for _, sign := range []float64{1, -1} {
		point := floats.ScaleTo(make([]float64, len(vector)), sign/floats.Norm(vector, 2), vector)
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

// ClearCover moves the centres of a cover, in place, until each keeps the full
// Clearance from every row, however few its features.
func ClearCover(cover *models.Cover, inputs models.Inputs, raw dense.Matrix) {
	owners := inputs.Owners()
	var probes []probe
	for k, centre := range cover.Centres {
		p := ballProbe(centre, cover.Features, owners)
		p.unit = k
		p.tolerance = Clearance
		probes = append(probes, p)
	}
	for _, h := range search(standardised(inputs, raw), probes) {
		cover.Centres[h.unit] = dense.Pick(h.clear(), cover.Features)
	}
}
