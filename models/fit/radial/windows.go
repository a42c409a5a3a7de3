package radial

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

var neighboursSetting = fit.Setting{Name: "k", Default: 0, Max: 500, Help: "How many neighbours vote. 0 lets the fit choose."}

// Parzen is the Nadaraya-Watson estimate.
var Parzen = &fit.Recipe{
	Name:     "parzen",
	Summary:  "The mean of the rows, weighted by a Gaussian of their distance.",
	Settings: []fit.Setting{widthSetting},
	Scaling:  features.Warped,
	Limit:    limitUnitOnEachRow(maxWindows),

	UnitOnEachRow: true,
	Train:         fitParzen,
}

// NearestNeighbours is k nearest neighbours.
var NearestNeighbours = &fit.Recipe{
	Name:     "knn",
	Summary:  "The mean of the nearest rows: a baseline, which does not export.",
	Settings: []fit.Setting{neighboursSetting},
	Limit:    limitUnitOnEachRow(maxWindows),

	UnitOnEachRow: true,
	Train:         fitNeighbours,
}

const (
	// maxWindows bounds a model that keeps every row, and the work of drawing it.
	maxWindows = 20_000
	// windowJudgedRows are left out, one at a time, to choose the width or the count.
	windowJudgedRows = 2000
	// parzenWidths are tried, from the typical distance between rows down to a parzenNarrowing-th of it.
	parzenWidths, parzenNarrowing = 14, 100
)

func fitParzen(job *fit.Job) (*fit.Outcome, error) {
	width := widthSetting.Float(job)
	if width > 0 {
		return fitWindows(job, unit.Parzen, []float64{1 / width})
	}
	distance := typicalDistance(job.Problem.X)
	scales := floats.LogSpan(make([]float64, parzenWidths), 1/distance, parzenNarrowing/distance)
	return fitWindows(job, unit.Parzen, scales)
}

func fitNeighbours(job *fit.Job) (*fit.Outcome, error) {
	counts := []float64{1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50}
	chosen := neighboursSetting.Int(job)
	if chosen > 0 {
		counts = []float64{float64(chosen)}
	}
	otherRows := float64(job.Problem.Rows() - 1)
	for i, count := range counts {
		counts[i] = min(count, otherRows)
	}
	return fitWindows(job, unit.Neighbour, counts)
}

// fitWindows puts a unit on each row, with that row's label as its weight. Of the
// choices for the units' first field, it takes the one that best predicts rows left out.
func fitWindows(job *fit.Job, kind unit.Kind, choices []float64) (*fit.Outcome, error) {
	job.Progress.Advance("Leaving rows out", 0)
	p := job.Problem
	judgedRows := dense.Sample(job.Stream(fit.FoldStream), p.Rows(), windowJudgedRows)
	judged := p.WithRows(judgedRows)
	best, err := bestOf(job, choices, func(choice float64) train.RidgeFit {
		leftOut := leaveWindowsOut(p, kind, choice, judgedRows)
		return train.RidgeFit{
			Units:   []unit.Block{unitsAt(kind, p.X.Transposed(), choice)},
			Weights: p.Labels(),
			LeftOut: leftOut,
			Risk:    judged.DistanceFromLabels(leftOut),
		}
	})
	if err != nil {
		return nil, err
	}
	return outcomeOnRows(best, judged)
}

// leaveWindowsOut predicts each of the listed rows from all the others.
func leaveWindowsOut(p train.Problem, kind unit.Kind, choice float64, rows []int) dense.Matrix {
	const outOfReach = math.MaxFloat32 // a squared distance that gets no share, and overflows nothing
	predictions := dense.New(p.Outputs(), len(rows))
	shares := dense.New(1, p.Rows())
	for at, r := range rows {
		p.X.SquaredDistancesTo(shares.Data, p.X.Col(r))
		shares.Data[r] = outOfReach
		unit.WindowValues(kind, shares.Data, choice)
		predictions.ColRange(at, at+1).AddDots(1, p.Labels(), shares)
	}
	return predictions
}
