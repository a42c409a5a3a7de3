package plot

import (
	"basislab/experiments"
)

// Lines is a plot of some curves over one axis.
type Lines struct {
	XLabel string   `json:"x_label"`
	YLabel string   `json:"y_label"`
	X      []Float  `json:"x"`
	Series []Series `json:"series"`
	Marks  []Mark   `json:"marks,omitempty"`
	// Beyond shades the axis from there on.
	Beyond *Mark `json:"beyond,omitempty"`
}

// Series is one curve. Style is "sigmoid", "gaussian", "over" (a dashed Gaussian, drawn
// over its twin), "part", "area", "target", "pair" (a dashed sum) or "other" (the next free colour).
type Series struct {
	Label string  `json:"label"`
	Style string  `json:"style"`
	Y     []Float `json:"y"`
}

// Mark is a labelled point.
type Mark struct {
	X     Float  `json:"x"`
	Y     Float  `json:"y"`
	Label string `json:"label"`
}

// linePoints is enough for a curve to look smooth in a small panel.
const linePoints = 121

// NewLines returns a plot with no curve yet.
func NewLines(xLabel, yLabel string, from, to float64) *Lines {
	x := Linspace(Float(from), Float(to), linePoints)
	return &Lines{XLabel: xLabel, YLabel: yLabel, X: experiments.Cast[Float](x)}
}

// Add draws a function.
func (l *Lines) Add(label, style string, f func(float64) float64) {
	series := Series{Label: label, Style: style}
	for _, x := range l.X {
		series.Y = append(series.Y, Float(f(float64(x))))
	}
	l.Series = append(l.Series, series)
}
