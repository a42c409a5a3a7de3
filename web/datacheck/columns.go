package datacheck

import (
	"fmt"

	"basislab/experiments"
	"basislab/experiments/views/profile"
	"basislab/models/table"
)

// columnTypes lists what a column can be used as.
var columnTypes = []table.Type{table.Number, table.Category, table.Date, experiments.Ignore}

// chosenType returns the type that the user gave a column, or "" if it follows the file. A split column has no choice.
func (f Form) chosenType(column profile.ColumnProfile) table.Type {
	if column.Split {
		return ""
	}
	return f.Types[column.Name]
}

// detectedUse is what a column is used as if the user chooses no type for it.
func (f Form) detectedUse(column profile.ColumnProfile) string {
	switch {
	case f.onlyLabelsGroups(column):
		return "group"
	case column.Name == f.target.Name && f.predictsClasses():
		return string(table.Category)
	case column.Ignored != "":
		return string(experiments.Ignore)
	}
	return string(column.Type)
}

func (f Form) onlyLabelsGroups(column profile.ColumnProfile) bool {
	return column.Name == f.found().Group && !f.found().GroupIsInput
}

// whyNoInput says why a column is left out of the inputs, if it is.
func (f Form) whyNoInput(column profile.ColumnProfile) string {
	if f.onlyLabelsGroups(column) {
		return "it labels the groups"
	}
	return column.Ignored
}

// A histogram's measures, in pixels.
const (
	histogramWidth  = 160
	histogramHeight = 30
	// maxBinWidth keeps the bars of a column with few values from filling the whole width.
	maxBinWidth = 26
	barGap      = 1
)

// bar is one bin of a column's histogram, as a rectangle.
type bar struct {
	x, y          int
	width, height int
	title         string
}

func barsOf(column profile.ColumnProfile) []bar {
	if len(column.Bins) == 0 {
		return nil
	}
	largestCount := 1
	for _, bin := range column.Bins {
		largestCount = max(largestCount, bin.Count)
	}
	binWidth := min(histogramWidth/len(column.Bins), maxBinWidth)

	bars := make([]bar, len(column.Bins))
	for i, bin := range column.Bins {
		// The height is rounded up, so that a bin with one row can be seen.
		height := (histogramHeight*bin.Count + largestCount - 1) / largestCount
		bars[i] = bar{
			x:      i * binWidth,
			y:      histogramHeight - height,
			width:  binWidth - barGap,
			height: height,
			title:  fmt.Sprintf("%s: %d", bin.Label, bin.Count),
		}
	}
	return bars
}
