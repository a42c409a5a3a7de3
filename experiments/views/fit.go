package views

import (
	"slices"

	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/experiments/views/redact"
)

// FitTab says how good the model is.
var FitTab = &Tab{
	Name:    "fit",
	Title:   "Fit",
	Chapter: 1,
	Needs:   (*Source).HasModel,
	Views: []View{{
		Name:    "fit",
		Summary: "Get the scores, predictions, input relevance and size path",
		Numbers: whole((*Source).Fit),
	}},
}

// Fit says how good the model is.
type Fit struct {
	Verdict   string                  `json:"verdict"`
	Meaning   string                  `json:"meaning,omitempty" doc:"The summary's finding, in words."`
	Methods   string                  `json:"methods" doc:"A paragraph on the model and its validation, for a paper."`
	Summary   experiments.Summary     `json:"summary"`
	Target    plot.Axis               `json:"target"`
	Relevance []Relevance             `json:"relevance" doc:"The most relevant first. Empty if the finding is none."`
	Path      []experiments.PathPoint `json:"path,omitempty" doc:"A cross-validated run has no test error here."`
	// Answers is nil for classes, and without the data.
	Answers *Answers `json:"answers,omitempty"`
	// Residuals is nil without the data, and unless held-out rows have times or groups.
	Residuals *Residuals `json:"residuals,omitempty"`
	// Classes is nil for a regression, and without a table.
	Classes *Classes `json:"classes,omitempty"`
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
	Training int  `json:"training"`
	Log      bool `json:"log,omitempty" doc:"Whether they are drawn on logarithmic scales. They are still in the user's units."`
}

// Fit returns the numbers of the Fit tab.
func (s *Source) Fit() Fit {
	view := Fit{
		Verdict:   Verdict(s.Model.Target, s.Summary),
		Meaning:   s.explainFinding(),
		Methods:   s.Methods(),
		Summary:   s.Summary,
		Target:    s.targetAxis(),
		Classes:   s.Classes(),
		Relevance: s.relevance(),
		Path:      s.result.Path,
	}
	if rows, ok := s.result.Rows(); ok {
		view.Answers = s.newAnswers(rows)
		view.Residuals = s.newResiduals(rows.HeldOut)
	}
	return view
}

// relevance is empty if nothing was found, since the shares would then say only which noise the model learned.
func (s *Source) relevance() []Relevance {
	relevance := []Relevance{}
	if s.FoundNothing() {
		return relevance
	}
	for _, i := range s.ByRelevance() {
		relevance = append(relevance, Relevance{Input: s.Model.Inputs[i].Name, Share: s.result.Relevance[i]})
	}
	return relevance
}

// IsCrossValidated reports whether every row trained the model, and other fits were scored in its place.
func (s *Source) IsCrossValidated() bool {
	return s.Summary.Validation != nil && s.Summary.Validation.CrossValidated
}

func (s *Source) newAnswers(rows *redact.Rows) *Answers {
	m := s.Model
	if m.Classifies() || s.Summary.Metrics.Headline() == nil {
		return nil
	}
	held := rows.HeldOut
	if held == nil {
		predictions := m.Interpret(m.Scores(rows.Test.Raw()))
		held = &experiments.HeldOut{
			Lines:     rows.Test.Lines,
			Actual:    rows.Test.Target,
			Predicted: [][]Float{experiments.Cast[Float](predictions.Data)},
		}
	}
	// After a cross-validation the training rows are the held-out ones again. And a sampled training row has no label, so
	// it would be drawn without the offset with which it was fitted.
	var train experiments.Rows
	var fitted []float64
	if rows.HeldOut == nil || !s.IsCrossValidated() && m.Groups == nil {
		train = rows.Train
		fitted = m.Interpret(m.Scores(rows.Sample.Raw)).Data
	}
	actual := slices.Concat(train.Target, held.Actual)
	predicted := slices.Concat(fitted, experiments.Cast[float64](held.Predicted[0]))
	axis := s.answerAxis()
	axis.Log = axis.Log && slices.Min(actual) > 0 && slices.Min(predicted) > 0
	return &Answers{
		Lines:     slices.Concat(train.Lines, held.Lines),
		Actual:    actual,
		Predicted: axis.Rounded(predicted),
		Training:  len(train.Lines),
		Log:       axis.Log,
	}
}
