package prbfn

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
	"basislab/models/regions"
)

// classification is the rules for classes.
type classification struct{}

// checkSize bounds the scatter matrix of the Fisher direction.
func (classification) checkSize(p train.Problem) error {
	if p.Features() > maxHessianSide {
		return message.Errorf("takes %d features at most, not %d", maxHessianSide, p.Features())
	}
	return nil
}

// defaultPruning is none: each weight of a classifier explains little, so the tests would leave a single unit.
func (classification) defaultPruning() string { return pruneNothing }

func (classification) defaultUnits(p train.Problem) int {
	const unitsPerClass = 6
	return min(max(usualUnits, unitsPerClass*p.Classes()), unitsSetting.Max)
}

func (classification) startingPrior(features int) train.Prior { return train.NewPrior(features) }

func (classification) split(p train.Problem, rows []int) regions.Split {
	return regions.ByClasses(p.X, p.Y, rows, cluster.LeastRows, significance)
}

func (classification) describeSplit(_ train.Problem, s regions.Split, region, shed string) string {
	const text = "Region %s splits across the Fisher direction, and sheds %s. The entropy falls by %.3g (χ² test, p = %.2g)."
	return fmt.Sprintf(text, region, shed, s.Gain, s.P)
}

// startingPoints is the region's mean.
func (classification) startingPoints(region train.Problem) [][]float64 {
	return [][]float64{train.Means(region.X, nil)}
}

// typingTarget is the indicator of the region's commonest class. It runs over all the rows, since a region may be pure.
func (classification) typingTarget(p, region train.Problem) (x dense.Matrix, target []float64) {
	commonest := floats.MaxIdx(train.Means(region.Y, nil))
	return p.X, p.Y.Row(commonest)
}

func (classification) typingMeasure() string { return byLikelihood }

func (classification) logLikelihood(logLoss, rows float64) float64 { return -rows * logLoss }

func (classification) noisePrecision(train.Problem, models.Network) float64 { return 1 }
