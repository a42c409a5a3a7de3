package export

// This file has the offsets of known groups in each format. A group's label is read as a category's level is.

import (
	"fmt"
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// LabelsWarning goes with every file that lists a model's groups.
const LabelsWarning = "This file holds the label and the offset of each group in the training data. " +
	"Give it only to those who may see the data."

// groupNeeds is the sentence on the optional column of groups, if the model has one.
func groupNeeds(m *models.Model) []string {
	if m.Groups == nil {
		return nil
	}
	const text = "The column %s is optional. A group that training met gets its own offset; a new or missing one gets none."
	return []string{fmt.Sprintf(text, message.Quote(m.Groups.Column))}
}

// asCategory is the column of groups, with the labels as its levels.
func asCategory(groups *models.Groups) models.Input {
	return models.Input{Variable: models.Variable{Name: groups.Column, Type: table.Category, Levels: groups.Labels}}
}

// offsetsByLabel has a row for each output and a column for each label, and then so many columns of zeros.
func offsetsByLabel(groups *models.Groups, zeros int) dense.Matrix {
	return dense.FromRows(groups.Offsets...).Beside(dense.New(len(groups.Offsets), zeros))
}

// addOffsets declares the input of groups, and adds each row's offset to the scores. The input's
// default is one empty label, which is a gap and is broadcast to every row.
func (g *graph) addOffsets(m *models.Model, scores string) string {
	if m.Groups == nil {
		return scores
	}
	const gapAndNewRows = 2
	input := g.OptionalTexts(groupInputName(m))
	offsets := offsetsByLabel(m.Groups, gapAndNewRows).Transposed()
	return g.Op("Add", scores, g.lookUp(levelTable{
		model: m, in: asCategory(m.Groups), input: input, rows: offsets, gapIsLikeNew: true,
	}))
}

// groupInputName is the column's own name, unless an input or an output of the graph has that.
func groupInputName(m *models.Model) string {
	name := inputName(m.Groups.Column)
	for slices.ContainsFunc(m.Inputs, func(in models.Input) bool { return inputName(in.Name) == name }) {
		name = "group_" + name
	}
	return name
}

// offsetTerm names the offset of a row's group. The formula is checked on rows of new groups, for which it is 0.
func offsetTerm(groups *models.Groups) sum {
	return symbolic(offsetSymbol(groups), func([]float64) float64 { return 0 })
}

func offsetSymbol(groups *models.Groups) string { return `b_{` + upright(groups.Column) + `}` }

// groupRemarks explain the offset's term.
func groupRemarks(m *models.Model) []string {
	if m.Groups == nil {
		return nil
	}
	const text = "The term $%s$ is the offset of the row's %s, and is 0 for one that training did not meet. " +
		"The model file lists the offsets of the %s that it did."
	known := message.Count(len(m.Groups.Labels), "group")
	remarks := []string{fmt.Sprintf(text, offsetSymbol(m.Groups), typeset(m.Groups.Column), known)}
	if m.Network.Outputs() > 1 {
		remarks = append(remarks, "Each class has offsets of its own.")
	}
	return remarks
}
