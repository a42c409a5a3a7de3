package ranking

import (
	"fmt"
	"slices"

	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/dense"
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

// maxOverlaid is as many curves as can be told apart.
const maxOverlaid = 6

const overlayPoints = 161

// leadingOverlay opens the leading fits only if they, or the input, are not those of an earlier call.
func leadingOverlay(ranked []Entry, along string, withData bool) (*Overlay, error) {
	var leading []Member
	var names []string
	for _, e := range ranked[:min(len(ranked), maxOverlaid)] {
		leading = append(leading, e.group.ranked[0])
		names = append(names, e.Name)
	}
	if !slices.Contains(leading[0].Summary.Inputs, along) {
		along = ""
	}
	key := fmt.Sprintf("overlay %v %q %q %t", runIDs(leading), names, along, withData)
	return cached(leading[0].Cache, key, func() (*Overlay, error) { return newOverlay(leading, along, withData) })
}

func newOverlay(leading []Member, along string, withData bool) (*Overlay, error) {
	var view *Overlay
	for _, m := range leading {
		r, err := m.Open()
		if err != nil {
			return nil, err
		}
		if view == nil {
			view = emptyOverlay(r, along, withData)
		}
		at := slices.Index(r.Summary.Inputs, view.Input)
		if at < 0 || r.Model.HoldsRows && !withData {
			continue
		}
		raw := overlayRows(r.Model, at, view.X)
		if raw.Cols == 0 {
			continue
		}
		predictions := r.Model.Interpret(r.Model.Scores(raw))
		view.Names = append(view.Names, m.Group)
		view.Curves = append(view.Curves, plot.Rounded(predictions.Row(predictions.Rows-1)))
	}
	return view, nil
}

// emptyOverlay takes its axes from the best fit.
func emptyOverlay(best *experiments.Result, along string, withData bool) *Overlay {
	m := best.Model
	plane, _ := plot.ChoosePlane(m.Inputs, best.Detail.Relevance, along, "") // along is one of its inputs, or empty
	at := plane.X
	view := &Overlay{
		Inputs: best.Summary.Inputs, Input: m.Inputs[at].Name, X: plot.AxisOf(m.Inputs[at].Variable), Y: plot.AxisOf(m.Target),
		Names: []string{}, Curves: [][]Float{},
	}
	if m.Classifies() {
		view.Y = plot.Axis{Label: "probability of " + m.Target.Levels[len(m.Target.Levels)-1], Type: "number", High: 1}
	} else if len(m.Inputs) == 1 && withData {
		view.Points = plot.NewPoints(best.Detail.Train, plane)
	}
	return view
}

// overlayRows returns typical rows that step along the axis. It returns none for a model that reads the input in another
// way, as a run that was compared afterwards may.
func overlayRows(m *models.Model, input int, x plot.Axis) dense.Matrix {
	own := m.Inputs[input]
	if own.Type != x.Type || !slices.Equal(own.Levels, x.Levels) {
		return dense.Matrix{}
	}
	steps := plot.Linspace(x.Low, x.High, overlayPoints)
	if x.Levels != nil {
		steps = make([]float64, len(x.Levels))
		for level := range steps {
			steps[level] = float64(level)
		}
	}
	raw := plot.Plane{X: input, Y: input}.Grid(m.Inputs, max(len(steps), 2)) // a grid has two ends
	copy(raw.Row(input), steps)
	return raw
}
