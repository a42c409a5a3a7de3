package models

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/table"
)

func classifierOf(event string, classes ...string) *Model {
	return &Model{Target: Variable{Name: "y", Type: table.Category, Levels: classes}, Event: event}
}

func TestAThresholdIsForTheRarerClassUnlessAnotherIsNamed(t *testing.T) {
	m := classifierOf("ill", "ill", "well")
	answers := dense.FromRows([]float64{0.05, 0.1, 0.4, 0.95}, []float64{0.95, 0.9, 0.6, 0.05})
	for choice, want := range map[ThresholdChoice][]int{
		{}:                                  {1, 1, 1, 0},
		{Probability: "0.1"}:                {1, 0, 0, 0},
		{Probability: " 0,1"}:               {1, 0, 0, 0},
		{Probability: "0.7", Event: "well"}: {1, 1, 0, 0},
	} {
		threshold, err := m.ParseThreshold(choice)
		if err != nil {
			t.Fatal(err)
		}
		p := &Predictions{Answers: answers}
		p.UseThreshold(m, threshold)
		if !slices.Equal(p.Classes(), want) || (len(p.TableNotes) == 1) != (choice.Probability != "") {
			t.Errorf("%+v gives %v with the notes %v, want %v", choice, p.Classes(), p.TableNotes, want)
		}
	}
}

func TestABadThresholdIsRefusedInWords(t *testing.T) {
	two := classifierOf("b", "a", "b")
	for _, c := range []struct {
		model              *Model
		probability, event string
		want               string
	}{
		{lineModel(), "0.1", "", `predicts "y" as a number`},
		{classifierOf("", "a", "b", "c"), "0.1", "a", `"y" has 3`},
		{classifierOf("", "a", "b"), "0.1", "", `with --event or the API's event: "a" or "b"`},
		{two, "0.1", "c", `must be "a" or "b", but it is "c"`},
		{two, "", "a", "needs a threshold"},
		{two, "0", "", "above 0 and below 1"},
		{two, "1", "", "above 0 and below 1"},
		{two, "10%", "", `it is "10%"`},
		{two, "NaN", "", `it is "NaN"`},
	} {
		_, err := c.model.ParseThreshold(ThresholdChoice{Probability: c.probability, Event: c.event})
		_, isUsers := errors.AsType[*message.InputError](err)
		if !isUsers || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %q gives %v, want %s", c.probability, c.event, err, c.want)
		}
	}
}
