package inspect

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

const (
	// An image has at least leastSide pixels each way, and neither side is more than mostAspect times the other.
	leastSide, mostAspect = 5, 2
	// evidenceRows is how many rows judge whether some columns are an image.
	evidenceRows = 200
	// Pixels above one another have a mean correlation of at least leastCorrelation. It is verticalLead above that of
	// pixels half a line apart, which tells an image from a spectrum, whose correlation only falls with the distance.
	leastCorrelation, verticalLead = 0.25, 0.15
)

// Columns are those of a table that make an image, row by row.
type Columns struct {
	width int
	names []string
}

// FindImage returns the image that a table's columns of numbers make in their order, or nil if they make none.
// It leaves out the target, and those that are not inputs although they vary, such as the rows' numbers.
func FindImage(t *table.Table, target string, isInput func(name string) bool) *Columns {
	if len(t.Columns) < leastSide*leastSide {
		return nil
	}
	rows := dense.Spaced(t.Rows(), evidenceRows)
	image := new(Columns)
	var columns [][]float64
	for _, column := range t.Columns {
		if column.Type != table.Number || column.Name == target {
			continue
		}
		values, err := column.Values(table.Number)
		if err == nil && (isInput(column.Name) || !dense.Varies(values)) {
			image.names = append(image.names, column.Name)
			columns = append(columns, standardised(dense.Pick(values, rows)))
		}
	}
	image.width = widthOf(columns)
	if image.width == 0 {
		return nil
	}
	return image
}

// Over returns the image in terms of a model's inputs, which may lack some of its pixels. No columns give nil.
func (c *Columns) Over(inputs models.Inputs) *models.Image {
	if c == nil {
		return nil
	}
	image := &models.Image{Height: len(c.names) / c.width, Width: c.width}
	for _, name := range c.names { // IndexFunc gives NoInput for a name that is absent.
		image.Pixels = append(image.Pixels, slices.IndexFunc(inputs, func(in models.Input) bool { return in.Name == name }))
	}
	return image
}

// standardised returns values of mean 0 and length 1, with 0 in a gap, or nil if they do not vary.
func standardised(values []float64) []float64 {
	if !dense.Varies(values) {
		return nil
	}
	mean := stat.Mean(dense.Present(values), nil)
	for r, value := range values {
		values[r] = 0
		if !math.IsNaN(value) {
			values[r] = value - mean
		}
	}
	return dense.Scaled(1/floats.Norm(values, 2), values)
}

// widthOf returns the length of a line at which the columns look most like an image, or 0 if they do at none.
func widthOf(columns [][]float64) (best int) {
	bestCorrelation := leastCorrelation
	for width := leastSide; width*leastSide <= len(columns); width++ {
		height := len(columns) / width
		if len(columns)%width != 0 || max(width, height) > mostAspect*min(width, height) {
			continue
		}
		vertical := correlationAt(columns, width)
		if vertical > bestCorrelation && vertical > correlationAt(columns, width/2)+verticalLead {
			best, bestCorrelation = width, vertical
		}
	}
	return best
}

// correlationAt is the mean correlation of the columns that lie some distance apart.
func correlationAt(columns [][]float64, lag int) float64 {
	var total, pairs float64
	for i := range len(columns) - lag {
		if columns[i] != nil && columns[i+lag] != nil {
			total += floats.Dot(columns[i], columns[i+lag])
			pairs++
		}
	}
	return total / max(pairs, 1)
}

// ImageOfShape returns the image whose values are all the inputs in order, or nil for no shape. The shape
// is {h, w}, or has the channels first or last. Where either end could be the channels, they come first, as in PyTorch.
func ImageOfShape(shape []int) *models.Image {
	const mostChannels = 4
	switch {
	case shape == nil:
		return nil
	case len(shape) == 2:
		shape = append(slices.Clone(shape), 1)
	case shape[0] <= mostChannels || shape[2] > mostChannels:
		channels, area := shape[0], shape[1]*shape[2]
		image := &models.Image{Height: shape[1], Width: shape[2]}
		for p := range channels * area {
			image.Pixels = append(image.Pixels, p%channels*area+p/channels)
		}
		return image
	}
	return &models.Image{Height: shape[0], Width: shape[1], Pixels: dense.Indices(shape[0] * shape[1] * shape[2])}
}
