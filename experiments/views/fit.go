package views

import (
	"slices"

	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/experiments/views/redact"
	"basislab/models"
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
	view := Fit{
		Verdict: Verdict(s.Model.Target, s.Summary),
		Summary: s.Summary,
		Target:  s.targetAxis(),
		Path:    s.result.Path,
	}
	for _, i := range s.ByRelevance() {
		view.Relevance = append(view.Relevance, Relevance{Input: s.Model.Inputs[i].Name, Share: s.result.Relevance[i]})
	}
	if rows, ok := s.result.Rows(); ok && !s.Model.Classifies() {
		view.Answers = newAnswers(s.Model, rows)
	}
	return view
}

func newAnswers(m *models.Model, rows *redact.Rows) *Answers {
	raw := rows.Sample.Raw.Beside(rows.Test.Raw())
	predictions := m.Interpret(m.Scores(raw))
	return &Answers{
		Lines:     slices.Concat(rows.Train.Lines, rows.Test.Lines),
		Actual:    slices.Concat(rows.Train.Target, rows.Test.Target),
		Predicted: plot.Rounded(predictions.Data),
		Training:  len(rows.Train.Lines),
	}
}
