package privacy

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// A cleared centre lies clearStep of the way from the row to its neighbour, and
// sideStep of that distance to the side, in a direction that only the rows tell.
// Together that is under half the distance, so the row stays the nearest, and one move is enough.
const (
	clearStep = 1.0 / 3
	sideStep  = 1.0 / 4
)

// leastSideShare is the share of the noise's length below which what is left of it is only rounding.
const leastSideShare = 1e-9

// clearedPoint returns the probe's point, moved off the row.
func (h hit) clearedPoint() []float64 {
	toNeighbour := floats.SubTo(make([]float64, len(h.row)), h.neighbour, h.row)
	floats.Mul(toNeighbour, h.mask)
	side, sideScale := h.sidestep(toNeighbour)

	point := slices.Clone(h.point)
	for f, compared := range h.mask {
		if compared != 0 {
			point[f] = h.row[f] + clearStep*toNeighbour[f] + sideScale*side[f]
		}
	}
	return point
}

// sidestep returns a direction at right angles to toNeighbour, and the factor that gives it its length.
// Along one feature there is no such direction, and the factor is 0.
func (h hit) sidestep(toNeighbour []float64) (side []float64, factor float64) {
	spacing := floats.Norm(toNeighbour, 2)
	side = noiseOf(dense.FromRows(h.row, h.neighbour).Transposed())
	floats.Mul(side, h.mask)
	drawnLength := floats.Norm(side, 2)
	along := floats.Dot(side, toNeighbour) / (spacing * spacing)
	floats.AddScaled(side, -along, toNeighbour)
	length := floats.Norm(side, 2)
	if !(length > leastSideShare*drawnLength) {
		return side, 0
	}
	return side, sideStep * spacing / length
}
