package models

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
	"basislab/models/likelihood"
)

// Threshold chooses between two classes: the event wherever its probability is at least Probability, and else the other.
type Threshold struct {
	// Event is an index into the target's Levels.
	Event       int
	Probability float64
}

// HasTwoClasses reports whether the model can take a [Threshold].
func (m *Model) HasTwoClasses() bool { return len(m.Target.Levels) == 2 }

// ThresholdChoice is a threshold as a user wrote it. The zero value leaves each row to its likeliest class.
type ThresholdChoice struct {
	Probability string
	// Event names a class. If it is empty, the model's own Event stands in.
	Event string
}

// ParseThreshold checks a user's choice against the model. It returns nil for the zero choice.
func (m *Model) ParseThreshold(choice ThresholdChoice) (*Threshold, error) {
	if choice == (ThresholdChoice{}) {
		return nil, nil //nolint:nilnil // no threshold is a valid choice
	}
	target := message.Quote(m.Target.Name)
	switch {
	case !m.Classifies():
		return nil, message.Errorf("a threshold chooses between two classes, but this model predicts %s as a number", target)
	case !m.HasTwoClasses():
		return nil, message.Errorf("a threshold chooses between two classes, but %s has %d", target, len(m.Target.Levels))
	case choice.Probability == "":
		return nil, message.Errorf("the event is the class that a threshold is for, so it needs a threshold, such as 0.1")
	}
	probability, err := parseProbability(choice.Probability)
	if err != nil {
		return nil, err
	}
	event, err := m.findEvent(cmp.Or(choice.Event, m.Event))
	if err != nil {
		return nil, err
	}
	return &Threshold{Event: event, Probability: probability}, nil
}

// parseProbability takes a decimal comma too, since no probability has thousands.
func parseProbability(text string) (float64, error) {
	probability, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	if err != nil || !(probability > 0 && probability < 1) {
		const refusal = "the threshold must be a probability above 0 and below 1, such as 0.1, but it is %s"
		return 0, message.Errorf(refusal, message.Quote(text))
	}
	return probability, nil
}

func (m *Model) findEvent(name string) (int, error) {
	levels := m.Target.Levels
	either := message.Quote(levels[0]) + " or " + message.Quote(levels[1])
	if name == "" {
		return 0, message.Errorf("this model does not record which class is the rarer, "+
			"so name the class that the threshold is for, with --event or the API's event: %s", either)
	}
	event := slices.Index(levels, name)
	if event < 0 {
		return 0, message.Errorf("the event must be %s, but it is %s", either, message.Quote(name))
	}
	return event, nil
}

// UseThreshold makes a threshold choose the classes, and says so in a note. Nil changes nothing.
func (p *Predictions) UseThreshold(m *Model, t *Threshold) {
	if t == nil {
		return
	}
	p.threshold = t
	levels := m.Target.Levels
	note := message.Notef("The prediction is %s where its probability is at least %v, and otherwise %s.",
		message.Quote(levels[t.Event]), t.Probability, message.Quote(levels[1-t.Event]))
	p.TableNotes = slices.Concat([]message.Note{note}, p.TableNotes)
}

// Classes returns the index of each row's predicted class, which without a threshold is the likeliest.
func (p *Predictions) Classes() []int {
	t := p.threshold
	if t == nil {
		return likelihood.Likeliest(p.Answers)
	}
	classes := make([]int, p.Answers.Cols)
	for r, probability := range p.Answers.Row(t.Event) {
		classes[r] = 1 - t.Event
		if probability >= t.Probability {
			classes[r] = t.Event
		}
	}
	return classes
}
