package export

import (
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/table"
	"basislab/models/table/notation"
)

// The functions here give the sentences with which an export says what form its inputs must have.

func hasType(m *models.Model, as table.Type) bool {
	return slices.ContainsFunc(m.Inputs, func(in models.Input) bool { return in.Type == as })
}

const plainNumbers = "Numbers must be plain: 0.39 for 39%, with no unit, currency or thousands mark."

// numberNeeds is what every export needs of its numbers.
func numberNeeds(m *models.Model) (needs []string) {
	if hasType(m, table.Number) {
		needs = append(needs, plainNumbers)
	}
	if slices.ContainsFunc(m.Inputs, func(in models.Input) bool { return in.Unit == notation.ClockUnit }) {
		needs = append(needs, "A time such as 10:52:00 must be given as a fraction of a day.")
	}
	return needs
}

func gapNeeds(m *models.Model, usual string) string {
	if len(m.Reading.Missing) == 0 {
		return "A gap is " + usual + "."
	}
	return "A gap is " + usual + ", or " + message.QuoteList(m.Reading.Missing) + " as in the training table."
}

func (d dialect) needs(m *models.Model) []string {
	needs := numberNeeds(m)
	if m.Reading.Decimal == notation.Comma {
		needs = append(needs, "A number that is given as text has a decimal comma.")
	}
	if hasType(m, table.Date) {
		examples := map[string]string{notation.DayFirst: " or 21/07/2023", notation.MonthFirst: " or 07/21/2023"}
		needs = append(needs, "A date must be "+d.dates+", or text such as 2023-07-21"+examples[m.Reading.DateOrder]+".")
	}
	needs = append(needs, gapNeeds(m, d.gaps))
	return append(needs, groupNeeds(m)...)
}

func onnxNeeds(m *models.Model) []string {
	needs := numberNeeds(m)
	if hasType(m, table.Date) {
		needs = append(needs, "A date must be days since 1970.")
	}
	if !hasType(m, table.Category) && m.Groups == nil {
		return append(needs, gapNeeds(m, "NaN"))
	}
	textual := "A category"
	if m.Groups != nil {
		textual = "A category or a group's label"
	}
	needs = append(needs, textual+" is text, spelled as in the training table.", gapNeeds(m, `NaN or ""`))
	return append(needs, groupNeeds(m)...)
}
