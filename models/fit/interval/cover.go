package interval

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
	"basislab/models/privacy"
)

const (
	// coverRows is the sample that is clustered.
	coverRows = 1500
	// maxBalls and maxCoverFeatures bound the work that a cover adds to each prediction.
	maxBalls, maxCoverFeatures = 24, 6
	// leastBallRows keeps a ball's centre from quoting a row.
	leastBallRows = privacy.LeastSharedRows
	// usualBallRows is twice that, so that few clusters fall short.
	usualBallRows = 2 * leastBallRows
	// leastReachShare, of the largest, leaves out an input that hardly moves the prediction.
	leastReachShare = 1.0 / 50
	// ballRadius is in root mean squared distances from the centre. Normal rows lie
	// within it, whereas the farthest row's own distance would give that row away.
	ballRadius = 2.5
)

// coverOf clusters the training rows along the numbers that matter most. It
// returns nil if there are no such numbers, or too few rows for two balls.
func coverOf(inputs models.Inputs, raw dense.Matrix, reach []float64, rng *rand.Rand) *models.Cover {
	sample := raw.PickCols(dense.Sample(rng, raw.Cols, coverRows))
	cover := &models.Cover{Features: leadingNumbers(inputs, reach)}
	if len(cover.Features) == 0 || sample.Cols < 2*usualBallRows {
		return nil
	}
	owners := inputs.Owners()
	for _, feature := range cover.Features {
		cover.Metric = append(cover.Metric, math.Sqrt(reach[owners[feature]]))
	}

	x := inputs.Features(sample).PickRows(cover.Features)
	seeds := cluster.KMeans(x, cover.Metric, min(sample.Cols/usualBallRows, maxBalls), rng)
	balls := cluster.Members(x, cover.Metric, seeds)
	balls = slices.DeleteFunc(balls, func(rows []int) bool { return len(rows) < leastBallRows })
	for _, rows := range balls {
		cover.Centres = append(cover.Centres, train.Means(x.PickCols(rows), nil))
	}
	// Over so few features a mean often falls on a row by chance.
	privacy.ClearCover(cover, inputs, raw)

	for k, rows := range balls {
		squares := make([]float64, len(rows))
		x.PickCols(rows).SquaredDistances(squares, cover.Metric, cover.Centres[k])
		cover.Radii = append(cover.Radii, ballRadius*math.Sqrt(stat.Mean(squares, nil)))
	}
	return cover
}

// leadingNumbers lists the features of the numeric inputs with the greatest reach, the greatest first.
func leadingNumbers(inputs models.Inputs, reach []float64) []int {
	least := leastReachShare * slices.Max(reach)
	var features []int
	firstFeature := 0
	for i, in := range inputs {
		if in.Levels == nil && reach[i] > least {
			features = append(features, firstFeature)
		}
		firstFeature += in.Width()
	}
	owners := inputs.Owners()
	slices.SortStableFunc(features, func(a, b int) int { return cmp.Compare(reach[owners[b]], reach[owners[a]]) })
	return features[:min(len(features), maxCoverFeatures)]
}
