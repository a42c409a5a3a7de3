package radial

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// A radial kind's fields start with its scale, which is 1/width, and its centre.
const scaleField, centreField, firstOwnField = 0, 1, 2

// unitsAt makes a unit on each row of centres, with the same scale along every input.
func unitsAt(kind unit.Kind, centres dense.Matrix, scale float64) unit.Block {
	block := unit.ZeroBlock(kind, centres.Rows, centres.Cols)
	block.Field(centreField).Copy(centres)
	scales := block.Field(scaleField)
	if kind.Fields()[scaleField].Square {
		floats.ScaleTo(scales.Data, scale, dense.Identity(centres.Cols).Data)
	} else {
		scales.Fill(slices.Repeat([]float64{scale}, scales.Rows))
	}
	return block
}

// typicalDistance returns the root mean squared distance between two columns of x.
func typicalDistance(x dense.Matrix) float64 { return math.Sqrt(2 * train.TotalVariance(x)) }

// bestOf makes a fit for each choice, in parallel, and returns the one with the least leave-one-out error.
func bestOf(job *fit.Job, choices []float64, try func(choice float64) train.RidgeFit) (train.RidgeFit, error) {
	fits := make([]train.RidgeFit, len(choices))
	err := job.Parallel(len(choices), func(i int) error {
		if job.Context.Err() == nil {
			fits[i] = try(choices[i])
		}
		return job.Context.Err()
	})
	return train.LeastRisk(fits...), err
}

// limitUnitOnEachRow returns the Limit of a recipe that has a unit for each of at most so many rows.
func limitUnitOnEachRow(mostRows int) func(*fit.Job) error {
	return func(job *fit.Job) error {
		p := job.Problem
		if p.Rows() > mostRows {
			return message.Errorf("puts a unit on each training row, and takes %d of them at most, not %d", mostRows, p.Rows())
		}
		if p.Weights != nil || p.Groups != nil {
			return message.Errorf("takes only independent rows that count alike")
		}
		return nil
	}
}

// outcomeOnRows is [fit.OutcomeOf] for such a recipe, whose model holds the rows.
func outcomeOnRows(f train.RidgeFit, judged train.Problem) (*fit.Outcome, error) {
	outcome, err := fit.OutcomeOf(f, judged)
	if err != nil {
		return nil, err
	}
	outcome.HoldsRows = true
	return outcome, nil
}
