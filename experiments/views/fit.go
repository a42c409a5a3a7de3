package views

import (
	"slices"

	"basislab/experiments"
	"basislab/experiments/views/plot"
)

// FitTab says how good the model is.
var FitTab = &Tab{
	Name:    "fit",
	Title:   "Fit",
	Chapter: 1,
	Views: []View{{
		Name:    "fit",
		Summary: "Get the scores, predictions, input relevance and size path",
		Numbers: whole((*Source).Fit),
	}},
}

// Fit says how good the model is.
type Fit struct {
	Verdict string              `json:"verdict"`
	Summary experiments.Summary `json:"summary"`
	Target  plot.Axis           `json:"target"`
	// Relevance is ordered, most relevant first.
	Relevance []Relevance             `json:"relevance"`
	Path      []experiments.PathPoint `json:"path,omitempty"`
	// Answers is nil for classes, and without the data.
	Answers *Answers `json:"answers,omitempty"`
}

// Relevance is an input's share of the change that shuffling inputs makes.
type Relevance struct {
	Input string `json:"input"`
	Share Float  `json:"share"`
}

// Answers sets predictions beside the actual values, for a sample of rows.
type Answers struct {
	Lines     []int32 `json:"lines"`
	Actual    []Float `json:"actual"`
	Predicted []Float `json:"predicted"`
	// The first Training rows were trained on, and the rest held out.
	Training int `json:"training"`
}

// Fit returns the numbers of the Fit tab.
func (s *Source) Fit() Fit {
	m, d := s.Model, s.detail
	view := Fit{Verdict: Verdict(m.Target, s.Summary), Summary: s.Summary, Target: s.targetAxis(), Path: d.Path}
	for _, i := range s.ByRelevance() {
		view.Relevance = append(view.Relevance, Relevance{m.Inputs[i].Name, d.Relevance[i]})
	}
	if s.WithData && !m.Classifies() {
		view.Answers = &Answers{
			Lines: slices.Concat(d.Train.Lines, d.Test.Lines), Actual: slices.Concat(d.Train.Target, d.Test.Target),
			Predicted: plot.Rounded(m.Interpret(m.Scores(s.sample.raw.Beside(d.Test.Raw()))).Data), Training: len(s.sample.y),
		}
	}
	return view
}

// ByRelevance lists the inputs' indices, most relevant first.
func (s *Source) ByRelevance() []int {
	return plot.Largest(experiments.Cast[float64](s.detail.Relevance), len(s.Model.Inputs))
}
