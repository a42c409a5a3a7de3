package ranking

import (
	"fmt"
	"slices"

	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/table"
)

// Overlay is the leading entries' fits on one split, along one input, with the others at typical values.
type Overlay struct {
	Inputs []string     `json:"inputs"`
	Input  string       `json:"input"`
	X      plot.Axis    `json:"x"`
	Y      plot.Axis    `json:"y"`
	Names  []string     `json:"names"`
	Curves [][]Float    `json:"curves" doc:"At each level of x, or else at even steps from its low to its high."`
	Points *plot.Points `json:"points,omitempty"`
}

const (
	// maxOverlaid is as many curves as can be told apart.
	maxOverlaid = 6
	// overlayPoints is enough for a curve to look smooth across half a page.
	overlayPoints = 161
)

// leadingOverlay opens the leading fits only if they, or the input, are not those of an earlier call.
func leadingOverlay(ranked []Entry, along string) (*Overlay, error) {
	var leading []member
	var names []string
	for _, e := range ranked[:min(len(ranked), maxOverlaid)] {
		leading = append(leading, e.group.ranked[0])
		names = append(names, e.Name)
	}
	if !slices.Contains(leading[0].Summary.Inputs, along) {
		along = ""
	}
	key := fmt.Sprintf("overlay %q %q %q", cacheKeys(leading), names, along)
	return cached(leading[0].Cache, key, func() (*Overlay, error) { return newOverlay(leading, along) })
}

func newOverlay(leading []member, along string) (*Overlay, error) {
	var view *Overlay
	for _, m := range leading {
		fit, err := m.drawable()
		if err != nil {
			return nil, err
		}
		if view == nil {
			view = emptyOverlay(fit, m.Summary.Inputs, along)
		}
		input := slices.Index(m.Summary.Inputs, view.Input)
		if fit.model == nil || input < 0 || !readsAs(fit.inputs[input], view.X) {
			continue
		}
		view.Names = append(view.Names, m.Group)
		view.Curves = append(view.Curves, curveAlong(fit.model, input, view.X))
	}
	return view, nil
}

// emptyOverlay takes its axes from the best fit. along is one of its inputs, or empty.
func emptyOverlay(best *drawableFit, inputNames []string, along string) *Overlay {
	plane, _ := plot.ChoosePlane(best.inputs, best.relevance, along, "") // it refuses only an unknown name
	input := best.inputs[plane.X]
	view := &Overlay{
		Inputs: inputNames,
		Input:  input.Name,
		X:      plot.AxisOf(input.Variable),
		Y:      plot.AxisOf(best.target),
		Names:  []string{},
		Curves: [][]Float{},
	}
	classes := best.target.Levels
	if len(classes) > 0 {
		view.Y = plot.Axis{Label: "probability of " + classes[len(classes)-1], Type: table.Number, High: 1}
	} else if len(best.inputs) == 1 && best.train != nil { // with more inputs, the rows would not lie along the curves
		view.Points = plot.NewPoints(*best.train, plane)
	}
	return view
}

// readsAs reports whether a model reads an input as the axis has it. A run that was compared afterwards may not.
func readsAs(input models.Input, x plot.Axis) bool {
	return input.Type == x.Type && slices.Equal(input.Levels, x.Levels)
}

// curveAlong predicts for typical rows that step along the axis. For classes, it gives the last one's probability.
func curveAlong(m *models.Model, input int, x plot.Axis) []Float {
	steps := plot.Linspace(x.Low, x.High, overlayPoints)
	if x.Levels != nil {
		steps = make([]float64, len(x.Levels))
		for level := range steps {
			steps[level] = float64(level)
		}
	}
	line := plot.Plane{X: input, Y: input}
	raw := line.Grid(m.Inputs, max(len(steps), 2)) // a grid has two ends
	copy(raw.Row(input), steps)
	predictions := m.Interpret(m.Scores(raw))
	return plot.Rounded(predictions.Row(predictions.Rows - 1))
}
