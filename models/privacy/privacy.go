package privacy

import (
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
)

// Exposure is a point of the model that lies on a row.
type Exposure struct {
	// Unit is the unit that states the point, or NoUnit for a ball of the interval or a row of a projection.
	Unit int
	// ClearedCentre is a centre nearby that does not expose the row, in standardised features. It is nil for a direction.
	ClearedCentre []float64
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
		exposures = append(exposures, Exposure{Unit: h.unit, ClearedCentre: h.clearedPoint()})
	}
	for _, h := range search(normalised(m.Inputs, raw), directions) {
		exposures = append(exposures, Exposure{Unit: h.unit})
	}
	return exposures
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
		cover.Centres[h.unit] = dense.Pick(h.clearedPoint(), cover.Features)
	}
}
