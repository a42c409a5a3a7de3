package site

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"basislab/experiments/examples"
	"basislab/models/dense"
	"basislab/models/table"
)

// Example is a built-in table, with a thumbnail that is drawn from its own rows.
type Example struct {
	*examples.Example
	thumbnail []dot
	// lines are drawn in place of dots, for rows that are text.
	lines []string
}

// dot is one row in a thumbnail, as the attributes of a circle.
type dot struct{ x, y, opacity string }

const (
	// The dots lie in this part of a picture that is 200 wide and 120 high, and whose y runs downwards.
	plotLeft   = 8
	plotBottom = 112
	plotWidth  = 184
	plotHeight = 104

	// A shade from 0 to 1 gives an opacity that is never quite 0, so that every dot can be seen.
	leastOpacity = 0.08
	opacityRange = 0.85
	// defaultShade is for an example that names no column to shade by.
	defaultShade = 0.55

	// maxDots bounds what a thumbnail adds to the home page.
	maxDots = 700
	// logScaleRatio is the ratio of a column's ends above which it is drawn by its logarithm.
	logScaleRatio = 100
)

// Examples returns the examples of the home page. It draws their thumbnails once.
var Examples = sync.OnceValues(func() ([]Example, error) {
	var all []Example
	for _, example := range examples.All {
		thumbnail, err := thumbnailOf(example)
		if err != nil {
			return nil, err
		}
		all = append(all, Example{Example: example, thumbnail: thumbnail})
	}
	return all, nil
})

func thumbnailOf(example *examples.Example) ([]dot, error) {
	data, err := table.Read(strings.NewReader(example.CSV()), table.Options{})
	if err != nil {
		return nil, err
	}
	var columns [][]float64
	for _, name := range example.Sketch {
		values, err := numbersOf(data.Find(name))
		if err != nil {
			return nil, err
		}
		columns = append(columns, scaleToUnitRange(values))
	}

	var dots []dot
	for row := range min(data.Rows(), maxDots) {
		x, y := columns[0][row], columns[1][row]
		if math.IsNaN(x) || math.IsNaN(y) {
			continue
		}
		shade := defaultShade
		if len(columns) > 2 {
			shade = columns[2][row]
		}
		dots = append(dots, newDot(x, y, shade))
	}
	return dots, nil
}

// newDot takes a position and a shade that each run from 0 to 1.
func newDot(x, y, shade float64) dot {
	return dot{
		x:       fmt.Sprintf("%.1f", plotLeft+plotWidth*x),
		y:       fmt.Sprintf("%.1f", plotBottom-plotHeight*y),
		opacity: fmt.Sprintf("%.2f", leastOpacity+opacityRange*shade),
	}
}

// numbersOf returns a column's values, or for a category the codes of its levels. A missing value is NaN.
func numbersOf(column *table.Column) ([]float64, error) {
	if column.Type == table.Category {
		return column.Levels().Codes, nil
	}
	return column.Values(column.Type)
}

// scaleToUnitRange scales values to run from 0 to 1, by their logarithms if they span decades.
func scaleToUnitRange(values []float64) []float64 {
	present := dense.Present(values)
	low := slices.Min(present)
	high := slices.Max(present)
	spansDecades := low > 1 && high > logScaleRatio*low

	scaled := make([]float64, len(values))
	for row, value := range values {
		if spansDecades {
			scaled[row] = math.Log(value/low) / math.Log(high/low)
		} else {
			scaled[row] = (value - low) / (high - low)
		}
	}
	return scaled
}
