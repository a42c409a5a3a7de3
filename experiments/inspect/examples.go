package inspect

import (
	"slices"

	"basislab/experiments/number"
	"basislab/models"
	"basislab/models/audit"
	"basislab/models/block"
)

// Example is a row that lies near some centre.
type Example struct {
	// Line is its line in a table's file, or its row in a block, from 0.
	Line int32 `json:"line"`
	// Label is a block's text for it, and Target a table's raw target. Either may be absent.
	Label  string        `json:"label,omitempty"`
	Target *number.Float `json:"target,omitempty"`
	// Inputs holds its raw values, for a shallow model of a table that is not too wide to keep them.
	Inputs  []number.Float `json:"inputs,omitempty"`
	Picture []byte         `json:"picture,omitempty"`
}

// The examples of a run are loaded with each of its pages, so their cells and their pictures' bytes are bounded.
const mostCells, mostPictureBytes = 100_000, 4_000_000

func (a *Audit) countCentres() (count int) {
	for _, layer := range a.Layers {
		count += len(layer.Units)
	}
	return count
}

// keepExamples describes the rows that lie nearest to each centre. Where they would take too much room, it keeps fewer for each.
func (a *Audit) keepExamples(describe func(row int) Example) {
	lists := append(slices.Clone(a.Rows.Layers), a.Rows.Head)
	count := audit.NearestRows
	for a.Frame != nil && count > 1 && len(nearestOf(lists, count))*a.Frame.Size() > mostPictureBytes {
		count--
	}
	a.Examples = map[int]Example{}
	for _, row := range nearestOf(lists, count) {
		a.Examples[row] = describe(row)
	}
	for _, list := range lists {
		for k, near := range list {
			list[k].Nearest = near.Nearest[:min(count, len(near.Nearest))]
		}
	}
}

// nearestOf lists, once each, the rows that are among so many nearest to some centre.
func nearestOf(lists [][]audit.Neighbours, count int) (rows []int) {
	for _, near := range slices.Concat(lists...) {
		rows = append(rows, near.Nearest[:min(count, len(near.Nearest))]...)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func tableExamples(m *models.Model, t Table, centres int) func(row int) Example {
	mostRows := min(t.Raw.Cols, centres*audit.NearestRows)
	keepsCells := m.IsShallow() && m.Image == nil && mostRows*len(m.Inputs) <= mostCells
	var draw func(values []float64) []byte
	if m.Image != nil {
		draw = RowPictures(m.Image, t.Raw)
	}
	return func(row int) Example {
		example := Example{Line: t.Lines[row]}
		if t.Y != nil {
			example.Target = new(number.Float(t.Y[row]))
		}
		if keepsCells {
			example.Inputs = number.Cast[number.Float](t.Raw.Col(row))
		}
		if draw != nil {
			example.Picture = draw(t.Raw.Col(row))
		}
		return example
	}
}

func blockExamples(b *block.Block, image *models.Image) func(row int) Example {
	var draw func(values []float64) []byte
	if image != nil {
		draw = RowPictures(image, b.Inputs)
	}
	return func(row int) Example {
		example := Example{Line: int32(row)}
		if b.Labels != nil {
			example.Label = b.Labels[row]
		}
		if draw != nil {
			example.Picture = draw(b.Inputs.Col(row))
		}
		return example
	}
}
