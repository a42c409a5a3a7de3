package audit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/match"
	"basislab/models/privacy"
)

const (
	// NearestRows is how many rows are kept for each centre, and markedRows how many more are marked on a card.
	NearestRows = 6
	markedRows  = 90
	// outsideSpacings is how many squared spacings lie between a centre outside the data and its nearest row.
	outsideSpacings = 1.5
)

// draw returns a unit's card and the rows near it, both as seen from the centre of its one Gaussian.
func (l *layerAudit) draw(rows match.Rows, m measurement, spacing float64) (Card, Neighbours) {
	nearest := match.Outermost(rows.Z, m.direction(), NearestRows)
	distanceOf := func(r int) float64 { return math.Sqrt(max(rows.SquaredDistance(rows.Z[r], m.Mirrored), 0)) }
	least := distanceOf(nearest[0])
	low, high := privacy.RoundOutwards(least, distanceOf(match.Outermost(rows.Z, -m.direction(), 1)[0]))
	high = min(high, match.Diameter)

	// A sum's own origin is the z of the outermost row, which would give that row away.
	origin := rows.ZAt(low, m.Mirrored)
	card := Card{
		Activation: rows.Activation.Name,
		Alpha:      rows.Alpha,
		Span:       [2]float64{finite(low), finite(high)},
		One:        storable(m.matches[0].From(origin)),
		Several:    storable(m.matches[len(m.matches)-1].From(origin)),
		Outside:    least*least > outsideSpacings*spacing,
	}
	near := Neighbours{Nearest: dense.Pick(l.order.rows, nearest)}
	for _, r := range slices.Concat(nearest, dense.Spaced(len(rows.Z), markedRows)) {
		place := (distanceOf(r) - low) / max(high-low, math.SmallestNonzeroFloat64)
		near.Marks = append(near.Marks, byte(math.Round(math.MaxUint8*min(place, 1))))
	}
	return card, near
}

func storable(s match.Sum) match.Sum {
	stored := match.Sum{Constant: finite(s.Constant), Rate: finite(s.Rate), Origin: finite(s.Origin), Heights: []float64{}}
	for _, height := range s.Heights {
		stored.Heights = append(stored.Heights, finite(height))
	}
	return stored
}

// rowSpacing is the squared distance on the unit sphere within which nine in ten rows have a neighbour, among a sample of them.
func (l *layerAudit) rowSpacing() float64 {
	const (
		mostRows, mostCells = 2000, 200_000 // Neighbours are sought among so many rows,
		probes              = 60            // for so many of them.
		sameRow             = 1e-18         // A squared distance below this is that of a row from itself or its copy.
		share               = 0.9
	)
	x := l.features.PickCols(dense.Spaced(l.features.Cols, min(mostRows, probes+mostCells/l.features.Rows)))
	if l.layer.Sphere == nil {
		x = (&models.Sphere{Map: l.sphere.Map, Radius: l.sphere.Radius}).Apply(x)
	}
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
