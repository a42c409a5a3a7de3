package audit

import (
	"context"
	"math"
	"slices"

	"basislab/models/match"
)

// measurement is a unit on the rows, before its verdict, which depends on the rest of its layer.
type measurement struct {
	Unit
	moments match.Moments
	isGated bool
	// matches has the best sum of at most 1, 2, … Gaussians.
	matches []match.Match
}

func measure(rows match.Rows) measurement {
	m := measurement{moments: rows.Moments(), isGated: rows.IsGated}
	m.matches = rows.Judge(match.Search{Most: Gaussians}.Sums(rows.Points()), m.moments, 0)
	m.Unit = Unit{
		Index:     rows.Index,
		LineError: finite(rows.RelativeError(m.moments.Line(), m.moments)),
		On:        sharePositive(rows.Z),
		Norm:      finite(rows.Norm),
		Theta:     finite(rows.Theta),
	}
	for _, found := range m.matches {
		m.Errors = append(m.Errors, finite(found.Error))
	}
	single := m.matches[0]
	m.Mirrored = single.IsMirrored()
	if len(single.Heights) > 0 {
		m.Width = finite(widthOf(single.Gaussians(rows.Unit).Scales[0]))
	}
	return m
}

// direction is the sign of the change in z towards the centre of the unit's one Gaussian.
func (m measurement) direction() float64 {
	if m.Mirrored {
		return -1
	}
	return 1
}

// widthOf returns the σ for which exp(−scale·r²) is exp(−r²/2σ²).
func widthOf(scale float64) float64 { return 1 / math.Sqrt(2*scale) }

// sharePositive counts by the sign bit of 0 − z, since a branch on a random sign would take five times as long.
func sharePositive(z []float64) float64 {
	const signBit = 63
	var count uint64
	for _, v := range z {
		count += math.Float64bits(0-v) >> signBit
	}
	return float64(count) / float64(len(z))
}

// findings are all that one scan of a layer's units gives.
type findings struct {
	units        []Unit
	cards        []Card
	neighbours   []Neighbours
	replacements *replacements
}

func (l *layerAudit) auditUnits(ctx context.Context) (findings, error) {
	count := len(l.units.List)
	found := findings{cards: make([]Card, count), neighbours: make([]Neighbours, count)}
	if !l.VerdictsOnly {
		found.replacements = newReplacements(l.units, l.order)
	}
	measurements := make([]measurement, count)
	spacing := l.rowSpacing()
	inverseLengths := match.InverseLengths(l.features, l.radius())
	pointsAtRow := make([]bool, count)
	advance := l.counter("Matching the units", 0, unitsShare, count)
	err := l.units.Scan(ctx, l.features, func(k int, rows match.Rows) {
		measurements[k] = measure(rows)
		found.cards[k], found.neighbours[k] = l.draw(rows, measurements[k], spacing)
		pointsAtRow[k] = rows.PointsAtARow(inverseLengths)
		found.replacements.fit(k, rows)
		advance()
	})
	if err != nil {
		return found, err
	}
	l.result.PointsAtRows = l.result.PointsAtRows || slices.Contains(pointsAtRow, true)
	found.units = judge(measurements, l.outputWeights.ColumnSquares())
	return found, nil
}
