package validate

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// contest sets our predictions against a simpler rival's. Both matrices have a column for each tested row.
type contest struct {
	// errors is the target less the rival's prediction, and departures is ours less the rival's.
	errors, departures dense.Matrix
	// rounding is a squared error so small that no rival which has it can be beaten.
	rounding float64
}

// after returns the contest of what a linear map, such as taking steps in time, leaves of the predictions.
func (c contest) after(linearMap func(dense.Matrix) dense.Matrix) contest {
	c.errors = linearMap(c.errors)
	c.departures = linearMap(c.departures)
	return c
}

func (c contest) ourErrors() dense.Matrix {
	ours := c.errors.Clone()
	floats.Sub(ours.Data, c.departures.Clone().Data)
	return ours
}

func (c contest) ourError() float64 { return floats.Sum(c.ourErrors().ColumnSquares()) }

func (c contest) rivalError() float64 { return floats.Sum(c.errors.ColumnSquares()) }

// saves reports whether we save more than some share of the rival's squared error.
func (c contest) saves(share float64) bool {
	return c.rivalError() > c.rounding && c.ourError() < (1-share)*c.rivalError()
}

// isPlain reports whether the rival's squared error is more than some multiple of ours.
func (c contest) isPlain(multiple float64) bool { return c.rivalError() > multiple*c.ourError() }

// agreement returns, for each row, the dot product of the rival's error with our departure from it.
func (c contest) agreement() []float64 {
	sums := make([]float64, c.errors.Cols)
	for class, errors := range c.errors.RowSlices() {
		for r, rivals := range errors {
			sums[r] += rivals * c.departures.At(class, r)
		}
	}
	return sums
}
