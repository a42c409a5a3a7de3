package results

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/a-h/templ"

	"basislab/experiments/views"
)

// slicePanel computes the slice that the page's cut chooses, and draws it with its controls.
func slicePanel(p *Page, tab *views.Tab) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		slice, err := p.Slice(p.Cut)
		if err != nil {
			return err
		}
		return sliceWithControls(p, slice, tab).Render(ctx, w)
	})
}

// SlicePlots is the part of a page that is redrawn when the axes change, or a unit is switched off.
func SlicePlots(p *Page, slice *views.Slice) templ.Component { return slicePlots(p, slice, p.tab) }

// inputNames lists the names of the inputs, the most relevant first.
func (p *Page) inputNames() []string {
	var names []string
	for _, i := range p.ByRelevance() {
		names = append(names, p.Model.Inputs[i].Name)
	}
	return names
}

// anchorInputs lists the most relevant inputs, as many as fit across a table of anchors.
func (p *Page) anchorInputs() []int {
	const mostColumns = 8
	inputs := p.ByRelevance()
	return inputs[:min(len(inputs), mostColumns)]
}

// hasErrors is false for the replay of a result that has no rows to measure on.
func hasErrors(replay *views.Replay) bool {
	return slices.ContainsFunc(replay.Steps, func(step views.Step) bool {
		return step.State != nil && isMeasured(step.State.Error)
	})
}

// isMeasured reports whether there were rows on which to measure an error.
func isMeasured(value views.Float) bool { return !math.IsNaN(float64(value)) }
