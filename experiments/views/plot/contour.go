package plot

import "math"

// Segments are short lines (x₁, y₁, x₂, y₂) in grid steps.
type Segments [][4]Float

// ZeroContour traces where a square grid of values crosses zero, by marching
// squares. If room is not nil, the trace is cut where that grid turns negative.
func ZeroContour(field, room []float64, size int) (segments Segments) {
	corners := [5][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}
	for row := range size - 1 {
		for col := range size - 1 {
			crossings := make([]crossing, 0, 4)
			for edge := range 4 {
				x, y, nextX, nextY := col+corners[edge][0], row+corners[edge][1], col+corners[edge+1][0], row+corners[edge+1][1]
				if a, b := field[y*size+x], field[nextY*size+nextX]; (a < 0) != (b < 0) {
					from, to := crossing{float64(x), float64(y), 1}, crossing{float64(nextX), float64(nextY), 1}
					if room != nil {
						from.room, to.room = room[y*size+x], room[nextY*size+nextX]
					}
					crossings = append(crossings, from.towards(to, a/(a-b)))
				}
			}
			for ; len(crossings) >= 2; crossings = crossings[2:] {
				segments = appendInside(segments, crossings[0], crossings[1])
			}
		}
	}
	return segments
}

type crossing struct{ x, y, room float64 }

func (c crossing) towards(other crossing, share float64) crossing {
	return crossing{c.x + share*(other.x-c.x), c.y + share*(other.y-c.y), c.room + share*(other.room-c.room)}
}

// appendInside appends the part of a segment that has room.
func appendInside(segments Segments, a, b crossing) Segments {
	if a.room < b.room {
		a, b = b, a
	}
	if a.room < 0 {
		return segments
	}
	if b.room < 0 {
		b = a.towards(b, a.room/(a.room-b.room))
	}
	round := func(v float64) Float { return Float(math.Round(100*v) / 100) }
	return append(segments, [4]Float{round(a.x), round(a.y), round(b.x), round(b.y)})
}
