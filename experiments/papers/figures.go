package papers

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/table"
)

// Figure is a plot's numbers.
type Figure struct {
	Title   string       `json:"title"`
	Caption string       `json:"caption"`
	RunID   string       `json:"run_id,omitempty"`
	Lines   *plot.Lines  `json:"lines,omitempty"`
	Slice   *views.Slice `json:"slice,omitempty"`
}

// Link is a figure of the memo that the explorer draws.
type Link struct {
	Title string `json:"title"`
	// Views holds a label, and the explorer's query and section, for each of the figure's cases.
	Views [][2]string `json:"views"`
}

// MemoLinks are the memo's figures 2 to 8.
var MemoLinks = []Link{
	linkFor("Figure 2: a sigmoid’s radial profile", "profiles", "", 5, 0.1, 1e-3),
	linkFor("Figure 3: the profile beside a Gaussian", "profiles", "", 1, 0.1, 1e-3),
	linkFor("Figure 4: three free Gaussians", "scales", "scheme=free", 0.01, 1e-4),
	{"Figures 5 to 7: the error with 3, 4 and 5 constant scales", [][2]string{{"The three maps", "scheme=constant#surfaces"}}},
	linkFor("Figure 8: three Gaussians at a fixed ratio", "scales", "scheme=ratio", 0.1, 1e-3, 1e-5),
}

func linkFor(title, section, query string, values ...float64) Link {
	link := Link{Title: title}
	for _, c := range values {
		link.Views = append(link.Views, [2]string{fmt.Sprint("C = ", c), explorerAt(c, query, section)})
	}
	return link
}

// MemoView chooses the networks of the memo's figures.
type MemoView struct {
	Sample int    `query:"sample" default:"1" minimum:"1" maximum:"30"`
	Solver string `query:"solver" default:"gradient" enum:"gradient,lm"`
}

// drawn keeps each view's figures. There are sixty at most.
var drawn sync.Map

// MemoFigures are the memo's figures 9 to 14: the targets, and each trained network unit by unit.
func MemoFigures(ctx context.Context, view MemoView) ([]Figure, error) {
	if view.Sample < 1 || view.Sample > 30 {
		return nil, message.Errorf("the sample is a number from 1 to 30")
	}
	if figures, ok := drawn.Load(view); ok {
		return figures.([]Figure), nil
	}
	figures := []Figure{{Title: "Figure 9: the five targets", Caption: memoProtocol[0], Lines: plot.NewLines("x", "value", -1, 1)}}
	for i, function := range memoFunctionNames {
		figure, err := unitsFigure(ctx, function, view)
		if err != nil {
			return nil, err
		}
		figure.Title = fmt.Sprintf("Figure %d: %s, unit by unit", 10+i, function)
		figures = append(figures, figure)
		figures[0].Lines.Add(function, "other", memoFunctions[function])
	}
	drawn.Store(view, figures)
	return figures, nil
}

func unitsFigure(ctx context.Context, function string, view MemoView) (Figure, error) {
	batch, _ := memoSample(function, view.Sample-1)
	t, err := table.Read(strings.NewReader(batch.CSV), table.Options{})
	if err != nil {
		return Figure{}, err
	}
	r, err := experiments.Run(ctx, t, memoSpec(view.Sample-1, fit.Settings{"units": mlpUnits(function), "solver": view.Solver}), experiments.Options{Detail: true})
	if err != nil {
		return Figure{}, err
	}
	m := r.Model
	units, order := sigmoidsOf(m)
	sumOf := func(chosen ...int) func(float64) float64 {
		return func(x float64) (sum float64) {
			values := m.Network.Values(m.Features(dense.FromRows([]float64{x})))
			for _, k := range chosen {
				sum += m.Target.Scale * m.Network.Weights.Data[k] * values.Data[k]
			}
			return sum
		}
	}
	lines, constants := plot.NewLines("x", "value", -1, 1).Add("target", "target", memoFunctions[function]).Add("the sum", "sigmoid", sumOf(order...)), []string{}
	for i, k := range order {
		lines.Add(fmt.Sprint("unit ", i+1), "other", sumOf(k))
		constants = append(constants, display.FromLog(logC(units[i])))
	}
	for i, x := range r.Detail.Train.Inputs[0] {
		lines.Marks = append(lines.Marks, plot.Mark{X: x, Y: r.Detail.Train.Target[i]})
	}
	if function >= "F3" {
		lines.Add("units 1 + 2", "pair", sumOf(order[:2]...))
	}
	return Figure{Lines: lines, Caption: fmt.Sprintf("Dots are the training points. The units have C = %s. The typical test error is %s.", strings.Join(constants, ", "), display.Number(*r.Summary.Metrics.Test.RMSE, 2))}, nil
}

// prototypeFigures draws the first fits of prbfn2 and hybrid, where they kept what their pages draw.
func prototypeFigures(columns []string, outcomes []Outcome) (figures []Figure, err error) {
	for _, column := range columns {
		for _, o := range outcomes {
			if o.Column != column || !o.Shown() || o.Summary == nil || o.Row != "hybrid" && o.Row != "prbfn2" {
				continue
			}
			r, err := o.Open()
			if err != nil || r.Detail == nil {
				return nil, err
			}
			figure := Figure{Title: o.Row + " on " + column, RunID: o.RunID, Caption: views.DescribeUnits(r.Summary.Kinds) + ", each marked by its number."}
			if figure.Slice, err = views.NewSource(r.Model, r.Summary, r.Detail, true).Slice(views.Cut{}); err != nil {
				return nil, err
			}
			figures = append(figures, figure)
		}
	}
	return figures, nil
}
