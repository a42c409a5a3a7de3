package fit

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
)

const (
	coverRows     = 1500 // the sample that is clustered
	coverBalls    = 24
	coverFeatures = 6
	// leastReachShare, of the largest, leaves out an input that hardly moves the answer.
	leastReachShare = 1.0 / 50
	// ballRadius is in root mean squared distances from the centre. Normal rows lie
	// within it, whereas the farthest row's own distance would give that row away.
	ballRadius = 2.5
)

// coverOf clusters the training rows along the numbers that matter most. It
// returns nil if there are no such numbers, or too few rows.
func coverOf(model *models.Model, raw dense.Matrix, reach []float64, rng *rand.Rand) *models.Cover {
	const leastRows = privacy.LeastSharedRows
	sample := raw.PickCols(dense.Sample(rng, raw.Cols, coverRows))
	cover := &models.Cover{Features: leadingNumbers(model.Inputs, reach)}
	if len(cover.Features) == 0 || sample.Cols < 4*leastRows {
		return nil
	}
	owners := model.Inputs.Owners()
	for _, feature := range cover.Features {
		cover.Metric = append(cover.Metric, math.Sqrt(reach[owners[feature]]))
	}

	x := model.Inputs.Features(sample).PickRows(cover.Features)
	seeds := kMeans(x, cover.Metric, min(sample.Cols/(2*leastRows), coverBalls), rng)
	clusters := byNearest(x, cover.Metric, seeds)
	clusters = slices.DeleteFunc(clusters, func(rows []int) bool { return len(rows) < leastRows })
	for _, rows := range clusters {
		_, centre := centred(x.PickCols(rows))
		cover.Centres = append(cover.Centres, centre)
	}
	// Over so few features a mean often falls on a row by chance.
	privacy.ClearCover(cover, model.Inputs, raw)

	for k, rows := range clusters {
		squares := make([]float64, len(rows))
		x.PickCols(rows).SquaredDistances(squares, cover.Metric, cover.Centres[k])
		cover.Radii = append(cover.Radii, ballRadius*math.Sqrt(stat.Mean(squares, nil)))
	}
	return cover
}

// leadingNumbers lists the features of the numeric inputs with the greatest reach, the greatest first.
func leadingNumbers(inputs models.Inputs, reach []float64) []int {
	owners := inputs.Owners()
	least := leastReachShare * slices.Max(reach)
	var features []int
	first := 0
	for i, in := range inputs {
		if in.Levels == nil && reach[i] > least {
			features = append(features, first)
		}
		first += in.Width()
	}
	slices.SortStableFunc(features, func(a, b int) int { return cmp.Compare(reach[owners[b]], reach[owners[a]]) })
	return features[:min(len(features), coverFeatures)]
}
