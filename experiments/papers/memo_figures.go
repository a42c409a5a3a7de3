package papers

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
)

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
	{
		Title: "Figures 5 to 7: the error with 3, 4 and 5 constant scales",
		Views: [][2]string{{"The three maps", "scheme=constant#surfaces"}},
	},
	linkFor("Figure 8: three Gaussians at a fixed ratio", "scales", "scheme=ratio", 0.1, 1e-3, 1e-5),
}

// linkFor opens a section of the explorer at each of some values of C.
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

// drawnFigures keeps the figures of each [MemoView]. There are sixty views at most.
var drawnFigures sync.Map

// firstUnitsFigure is the number of the memo's figure for F1.
const firstUnitsFigure = 10

// MemoFigures are the memo's figures 9 to 14: the targets, and each trained network unit by unit.
func MemoFigures(ctx context.Context, view MemoView) ([]Figure, error) {
	if view.Sample < 1 || view.Sample > table3Samples {
		return nil, message.Errorf("the sample is a number from 1 to %d", table3Samples)
	}
	if figures, ok := drawnFigures.Load(view); ok {
		return figures.([]Figure), nil
	}
	figures := []Figure{targetsFigure()}
	for i, function := range memoFunctions {
		r, err := function.fitMLP(ctx, view)
		if err != nil {
			return nil, err
		}
		figure := function.unitsFigure(r)
		figure.Title = fmt.Sprintf("Figure %d: %s, unit by unit", firstUnitsFigure+i, function.name)
		figures = append(figures, figure)
	}
	drawnFigures.Store(view, figures)
	return figures, nil
}

func targetsFigure() Figure {
	lines := plot.NewLines("x", "value", -1, 1)
	for _, function := range memoFunctions {
		lines.Add(function.name, "other", function.at)
	}
	return Figure{Title: "Figure 9: the five targets", Caption: memoProtocol[0], Lines: lines}
}

// fitMLP makes one of the fits of table 3 again, and keeps its rows.
func (f memoFunction) fitMLP(ctx context.Context, view MemoView) (*experiments.Result, error) {
	repeat := view.Sample - 1
	batch, _ := f.sample(repeat)
	t, err := batch.read()
	if err != nil {
		return nil, err
	}
	return experiments.Run(ctx, t, f.mlpSpec(repeat, view.Solver), experiments.Options{Detail: true})
}

// unitsFigure draws the function, its network, each unit's part of that, and the training points.
func (f memoFunction) unitsFigure(r *experiments.Result) Figure {
	sigmoids, order := sigmoidsOf(r.Model)
	lines := plot.NewLines("x", "value", -1, 1)
	lines.Add("target", "target", f.at)
	lines.Add("the sum", "sigmoid", sumOfUnits(r.Model, order...))
	var constants []string
	for i, k := range order {
		lines.Add(fmt.Sprint("unit ", i+1), "other", sumOfUnits(r.Model, k))
		constants = append(constants, display.FromLog(logC(sigmoids[i])))
	}
	if f.showsPair {
		lines.Add("units 1 + 2", "pair", sumOfUnits(r.Model, order[:2]...))
	}
	train := r.Detail.Train
	for i, x := range train.Inputs[0] {
		lines.Marks = append(lines.Marks, plot.Mark{X: x, Y: train.Target[i]})
	}
	caption := fmt.Sprintf("Dots are the training points. The units have C = %s. The typical test error is %s.",
		strings.Join(constants, ", "), display.Number(*r.Summary.Metrics.Test.RMSE, 2))
	return Figure{Caption: caption, Lines: lines}
}

// sumOfUnits returns what some units of a model with one input add to its prediction.
func sumOfUnits(m *models.Model, units ...int) func(x float64) float64 {
	return func(x float64) float64 {
		values := m.Network.Values(m.Features(dense.FromRows([]float64{x})))
		sum := 0.0
		for _, k := range units {
			sum += m.Target.Scale * m.Network.Weights.Data[k] * values.Data[k]
		}
		return sum
	}
}
