package experiments

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
	"basislab/models/sphere"
)

// AuditedGaussians is the most Gaussians that an audit tries on a sigmoid.
const AuditedGaussians = 4

// SigmoidAudit is how well Gaussians match one sigmoid, over all the rows of a table. It holds none of them.
type SigmoidAudit struct {
	// Unit is the sigmoid's place in the network.
	Unit int `json:"unit"`
	// Errors holds the error with at most 1, 2, … Gaussians, over the unit's standard
	// deviation. It is empty for a sigmoid whose w is zero, which has no centre.
	Errors []Float `json:"errors"`
	// Mirrored says that one Gaussian matches better from the centre of 1 − σ. The rest is seen from that centre.
	Mirrored bool `json:"mirrored,omitempty"`
	// The one Gaussian is Height·exp(−Scale·r²).
	Height Float `json:"height"`
	Scale  Float `json:"scale"`
	// Span encloses the rows' distances.
	Span [2]Float `json:"span"`
	// Outside says that the centre lies outside the data.
	Outside bool `json:"outside,omitempty"`
}

// Audit matches each of a model's sigmoids with up to so many Gaussians, on
// the rows of raw once they are on the given sphere. Its only error is ctx's.
func Audit(ctx context.Context, m *models.Model, on *models.Sphere, raw dense.Matrix, gaussians int) ([]SigmoidAudit, error) {
	var audits []SigmoidAudit
	for k := range m.Network.Units() {
		if _, ok := sphere.SigmoidOf(m.Network, k); ok {
			audits = append(audits, SigmoidAudit{Unit: k})
		}
	}
	if audits == nil {
		return nil, nil
	}
	placed := sphere.Place(m, on)
	x := placed.Features(raw)
	spacing := rowSpacing(x)
	parallel.Each(ctx, len(audits), func(i int) {
		if ctx.Err() == nil {
			sigmoid, _ := sphere.SigmoidOf(placed.Network, audits[i].Unit)
			audits[i].match(sigmoid, x, gaussians, spacing)
		}
	})
	return audits, ctx.Err()
}

const (
	// outsideSpacings is how many squared spacings lie between a centre outside the data and its nearest row.
	outsideSpacings = 1.5
)

func (a *SigmoidAudit) match(sigmoid sphere.Ridge, x dense.Matrix, gaussians int, spacing float64) {
	sides, err := sphere.Sides(sigmoid, x, sphere.OnRows)
	if err != nil {
		return // It has no centre.
	}
	matches := slices.Collect(sphere.Matches(sides, gaussians))
	for _, match := range matches {
		a.Errors = append(a.Errors, Float(match.Error))
	}
	single := matches[0]
	a.Mirrored = single.Mirrored
	a.Height = Float(single.Heights[0])
	a.Scale = Float(single.Scales[0])

	nearest := max(floats.Min(single.Squares), 0)
	farthest := max(floats.Max(single.Squares), 0)
	low, high := privacy.RoundOutwards(math.Sqrt(nearest), math.Sqrt(farthest))
	a.Span = [2]Float{Float(low), Float(min(high, sphere.Diameter))}
	a.Outside = nearest > outsideSpacings*spacing
}

// rowSpacing is the squared distance within which nine in ten rows have a neighbour, among a sample of them.
func rowSpacing(x dense.Matrix) float64 {
	const (
		sampleRows = 2000  // Neighbours are sought among so many rows,
		probes     = 60    // for so many of them.
		sameRow    = 1e-18 // A squared distance below this is that of a row from itself or its copy.
		share      = 0.9
	)
	x = x.PickCols(dense.Spaced(x.Cols, sampleRows))
	nearest := []float64{0}
	for _, r := range dense.Spaced(x.Cols, probes) {
		squares := make([]float64, x.Cols)
		x.SquaredDistancesTo(squares, x.Col(r))
		squares = slices.DeleteFunc(squares, func(square float64) bool { return square < sameRow })
		if len(squares) > 0 {
			nearest = append(nearest, floats.Min(squares))
		}
	}
	slices.Sort(nearest)
	return stat.Quantile(share, stat.Empirical, nearest, nil)
}

// Tally counts the sigmoids of an audit that have a centre.
func Tally(m *models.Model, on *models.Sphere, audits []SigmoidAudit) sphere.Tally {
	var tally sphere.Tally
	placed := sphere.Place(m, on)
	for _, a := range audits {
		if len(a.Errors) > 0 {
			sigmoid, _ := sphere.SigmoidOf(placed.Network, a.Unit)
			tally.Add(sigmoid, float64(a.Errors[0]))
		}
	}
	return tally
}
