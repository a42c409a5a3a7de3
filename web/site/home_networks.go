package site

import (
	"slices"
	"sync"

	"basislab/experiments/examples"
	"basislab/models/block"
	"basislab/models/dense"
	"basislab/models/table"
)

// Networks returns the trained networks of the home page, with thumbnails of their own rows. It draws those once.
var Networks = sync.OnceValues(func() ([]Example, error) {
	digits := exampleOf(examples.Digits)
	var err error
	if digits.thumbnail, err = drawDigits(); err != nil {
		return nil, err
	}
	captured, err := block.Read(examples.Opticks.File)
	if err != nil {
		return nil, err
	}
	const lines, firstRow = 5, 30 // Earlier rows have little context.
	opticks := exampleOf(examples.Opticks)
	opticks.lines = captured.Labels[firstRow : firstRow+lines]
	return []Example{digits, opticks}, nil
})

func exampleOf(n *examples.Network) Example {
	return Example{Example: &examples.Example{Name: n.Name, Title: n.Title, Summary: n.Summary, Credit: n.Credit}}
}

// drawDigits sets the table's first digits in a grid, with a dot for each pixel that has much ink.
func drawDigits() ([]dot, error) {
	const side, across, down, leastShade = 16, 3, 2, 0.25
	rows, err := examples.Digits.CSV()
	if err != nil {
		return nil, err
	}
	data, err := table.Read(rows, table.Options{})
	if err != nil {
		return nil, err
	}
	var pixels [][]float64
	for _, column := range data.Columns[:side*side] {
		values, err := column.Values(table.Number)
		if err != nil {
			return nil, err
		}
		pixels = append(pixels, values[:across*down])
	}
	digits := dense.FromRows(pixels...).Transposed()
	darkest := slices.Max(digits.Data)
	var dots []dot
	for place, digit := range digits.RowSlices() {
		for p, ink := range digit {
			x := float64(place%across*side+p%side) / (across * side)
			y := float64(place/across*side+p/side) / (down * side)
			if ink/darkest > leastShade {
				dots = append(dots, newDot(x, 1-y, ink/darkest))
			}
		}
	}
	return dots, nil
}
