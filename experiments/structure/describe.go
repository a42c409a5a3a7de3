package structure

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
)

// Describe says what was found, in a sentence for the groups and one for the time. They quote no cell.
// A role that the user chose needs no sentence.
func (s *Structure) Describe() []string {
	var sentences []string
	if s.Groups != nil && s.GroupStanding != Chosen {
		sentences = append(sentences, s.Groups.describe()+" To overrule that, set the group to another column or to none.")
	}
	if s.Time != nil && s.TimeStanding != Chosen && (s.splitBy == "" || s.Time.Axis.Name != "") {
		sentences = append(sentences, s.Time.describe()+" To overrule that, set the time to another column or to none.")
	}
	return sentences
}

func (g *Groups) describe() string {
	const labelled = "Column %s sorts the rows into %s, so it is taken for a label and not for an input."
	groups := message.Count(g.Count, "group")
	switch {
	case g.Labels != nil && floats.HasNaN(g.Labels.Of):
		const text = labelled + " Each row that lacks a label counts as a group of its own."
		return fmt.Sprintf(text, message.Quote(g.Labels.Column), message.Count(len(g.Labels.Names), "group"))
	case g.Labels != nil:
		return fmt.Sprintf(labelled, message.Quote(g.Labels.Column), groups)
	case g.AreReplicates:
		return fmt.Sprintf("Rows with equal inputs share an error, so they are taken for %s of repeated measurements.", groups)
	}
	return fmt.Sprintf("The rows fall into %s within which %s never change.", groups, message.QuoteList(g.Constant))
}

func (t *Time) describe() string {
	if t.Axis.Name == "" {
		return "The target drifts along the rows, so their order is taken for time."
	}
	return fmt.Sprintf("Column %s is taken for the time at which each row was measured.", message.Quote(t.Axis.Name))
}
