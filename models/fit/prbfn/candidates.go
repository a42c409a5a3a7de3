package prbfn

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

const (
	// startNoise keeps a centre off the rows, and makes several starts differ.
	startNoise = 0.05
	// leastSquaredRadius keeps a Gaussian from collapsing on a region whose rows agree.
	leastSquaredRadius = 0.01
)

// addUnit scores the candidates of each kind on a region, and keeps the best.
func (b *builder) addUnit(regionIndex int, rows []int) error {
	region := b.problem.WithRows(rows)
	x, target := b.typingTarget(b.problem, region)
	scoreOf := unitFit.logLikelihood
	if b.typingMeasure() == byEvidence {
		scoreOf = unitFit.logEvidence
	}

	var chosen unit.Block
	var kindScores []fit.Score
	topScore := math.Inf(-1)
	for _, kind := range b.kinds {
		candidates := b.candidates(kind, region)
		kindScore := math.Inf(-1)
		for k, values := range candidates.Values(x).RowSlices() {
			score := scoreOf(fitUnit(values, target))
			kindScore = max(kindScore, score)
			if score > topScore {
				chosen = candidates.Select([]int{k})
				topScore = score
			}
		}
		kindScores = append(kindScores, fit.Score{Label: kind.Label(), Family: kind.Family(), Value: kindScore})
	}

	b.network = b.network.With(chosen, dense.New(b.problem.Outputs(), 1))
	if err := b.trainAfterGrowth(); err != nil {
		return err
	}
	const format = "Region %s, of %d rows, gets a %s, by its log %s."
	text := fmt.Sprintf(format, regionName(regionIndex), len(rows), chosen.Kind.Label(), b.typingMeasure())
	b.job.Replay.Record(fit.Frame{Kind: "unit", Text: text, Scores: kindScores, Network: &b.network})
	return nil
}

// candidates returns a unit of one kind for each of the region's starting points.
func (b *builder) candidates(kind unit.Kind, region train.Problem) unit.Block {
	points := b.startingPoints(region)
	if placingSetting.Choice(b.job) == "random" {
		points = [][]float64{b.problem.X.Col(b.rng.IntN(b.problem.Rows()))}
	}
	units := unit.ZeroBlock(kind, len(points), region.Features())
	for k, point := range points {
		for j := range point {
			point[j] += startNoise * b.rng.NormFloat64()
		}
		if kind == unit.Sigmoid {
			aimSigmoid(units, k, point, region.X)
		} else {
			centreGaussian(units, k, point, region.X)
		}
	}
	return units
}

// aimSigmoid gives unit k a weight of length 1 towards a point, and its midpoint at the mean of the region.
func aimSigmoid(units unit.Block, k int, point []float64, region dense.Matrix) {
	weights := units.Field(0).Row(k)
	floats.ScaleTo(weights, 1/floats.Norm(point, 2), point)
	thresholds := units.Field(1)
	thresholds.Data[k] = -floats.Dot(weights, train.Means(region, nil))
}

// centreGaussian puts unit k on a point. Its radius is the root mean squared distance to the region's rows.
func centreGaussian(units unit.Block, k int, point []float64, region dense.Matrix) {
	squares := make([]float64, region.Cols)
	region.SquaredDistancesTo(squares, point)
	radius := math.Sqrt(floats.Sum(squares)/float64(len(squares)) + leastSquaredRadius)
	metric := units.Field(0).Row(k)
	for j := range metric {
		metric[j] = 1 / radius
	}
	centres := units.Field(1)
	copy(centres.Row(k), point)
}
