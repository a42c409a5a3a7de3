// Package plot holds the parts from which views build the numbers behind a figure. It knows nothing of runs or readers.
//
//   - axis.go: a variable as an axis, and the rounding of what is drawn
//   - link.go: a target and its residuals on the scale of its link
//   - grid.go: the choice of one or two inputs, and the points at which a model is evaluated along them
//   - rows.go: rows of a table, as dots and as text
//   - units.go: hidden units ranked by their share, with their values, effects and outlines
//   - contour.go: marching squares
//   - lines.go: curves over one axis
//   - gapmap.go: the (|w|, θ) plane of a sigmoid
package plot

import "basislab/experiments"

// Float is a number that JSON can always hold.
type Float = experiments.Float
