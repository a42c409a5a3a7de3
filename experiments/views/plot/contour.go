package plot

import "math"

// Segments are short lines (x₁, y₁, x₂, y₂) in grid steps.
type Segments [][4]Float

// ZeroContour traces where a square grid of values crosses zero, by marching squares. The grid has size points along
// each axis, and runs along x first. If margin is not nil, the trace is cut where that second grid turns negative.
//
// Cost: O(size²) time.
func ZeroContour(field, margin []float64, size int) Segments {
	grid := squareGrid{field: field, margin: margin, size: size}
	var segments Segments
	crossings := make([]vertex, 0, len(cellCorners))
	for y := range size - 1 {
		for x := range size - 1 {
			crossings = grid.appendCrossings(crossings[:0], x, y)
			// A cell has no crossing, two or, at a saddle, four. Either way of pairing four is a valid contour.
			for i := 0; i+1 < len(crossings); i += 2 {
				segments = appendInside(segments, crossings[i], crossings[i+1])
			}
		}
	}
	return segments
}

type squareGrid struct {
	field, margin []float64
	size          int
}

// cellCorners goes once around a cell.
var cellCorners = [...]struct{ dx, dy int }{{dx: 0, dy: 0}, {dx: 1, dy: 0}, {dx: 1, dy: 1}, {dx: 0, dy: 1}}

// appendCrossings appends the points at which the field changes sign along the edges of one cell.
func (g *squareGrid) appendCrossings(crossings []vertex, x, y int) []vertex {
	for i, corner := range cellCorners {
		next := cellCorners[(i+1)%len(cellCorners)]
		from := (y+corner.dy)*g.size + x + corner.dx
		to := (y+next.dy)*g.size + x + next.dx
		a, b := g.field[from], g.field[to]
		if (a < 0) != (b < 0) {
			crossings = append(crossings, g.vertexAt(from).towards(g.vertexAt(to), a/(a-b)))
		}
	}
	return crossings
}

// vertex is a point in grid steps, with the margin there.
type vertex struct{ x, y, margin float64 }

func (g *squareGrid) vertexAt(index int) vertex {
	v := vertex{x: float64(index % g.size), y: float64(index / g.size), margin: 1}
	if g.margin != nil {
		v.margin = g.margin[index]
	}
	return v
}

// towards interpolates linearly, and goes a share of the way to another vertex.
func (v vertex) towards(other vertex, share float64) vertex {
	return vertex{
		x:      v.x + share*(other.x-v.x),
		y:      v.y + share*(other.y-v.y),
		margin: v.margin + share*(other.margin-v.margin),
	}
}

// appendInside appends the part of a segment on which the margin is not negative.
func appendInside(segments Segments, a, b vertex) Segments {
	if a.margin < b.margin {
		a, b = b, a
	}
	if a.margin < 0 {
		return segments
	}
	if b.margin < 0 {
		b = a.towards(b, a.margin/(a.margin-b.margin))
	}
	return append(segments, [4]Float{roundStep(a.x), roundStep(a.y), roundStep(b.x), roundStep(b.y)})
}

// roundStep keeps a hundredth of a grid step, which is finer than a screen shows.
func roundStep(v float64) Float {
	return Float(math.Round(100*v) / 100)
}
