package prbfn

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
	"basislab/models/regions"
)

// regression is the rules for a number with normal noise.
type regression struct {
	bayesian bool
	typing   string
}

func (regression) checkSize(train.Problem) error { return nil }

func (regression) defaultPruning() string { return pruneByRatioTest }

// defaultUnits leaves two rows for each parameter, and a network that Newton's steps can train.
func (r regression) defaultUnits(p train.Problem) int {
	const rowsPerParameter = 2
	least := 3
	if r.bayesian { // BIC picks among the sizes met, so it can afford to meet more
		least = 6
	}
	unitSize := p.Features() + 1 + p.Outputs()
	rows := min(p.Rows(), train.SearchRows)
	return max(min(usualUnits, train.MaxNewtonSize/unitSize, rows/(rowsPerParameter*unitSize)), least)
}

// startingPrior is weakened in the Bayesian version. The source has no weight
// decay, and with BIC to hold the size down, a mild one will do.
func (r regression) startingPrior(features int) train.Prior {
	const weakNoisePrecision, weakRoleShare = 10, 0.2
	prior := train.NewPrior(features)
	if r.bayesian {
		prior.NoisePrecision = weakNoisePrecision
		floats.Scale(weakRoleShare, prior.Role[:])
	}
	return prior
}

func (regression) split(p train.Problem, rows []int) regions.Split {
	return regions.ByAnchors(p.X, p.Y, rows, cluster.LeastRows)
}

func (regression) describeSplit(p train.Problem, s regions.Split, region, shed string) string {
	const text = "Region %s splits between its highest and its lowest row, and sheds %s. That explains %.3g%% of the variance."
	return fmt.Sprintf(text, region, shed, 100*s.Gain/float64(p.Rows()))
}

// startingPoints are the region's highest and lowest row.
func (regression) startingPoints(region train.Problem) [][]float64 {
	y := region.Y.Row(0)
	return [][]float64{region.X.Col(floats.MaxIdx(y)), region.X.Col(floats.MinIdx(y))}
}

func (regression) typingTarget(_, region train.Problem) (x dense.Matrix, target []float64) {
	return region.X, region.Y.Row(0)
}

func (r regression) typingMeasure() string {
	if r.bayesian {
		return r.typing
	}
	return byLikelihood
}

// logLikelihood is −(n/2)·ln(MSE).
func (regression) logLikelihood(meanError, rows float64) float64 {
	return -rows / 2 * math.Log(max(meanError, likelihood.LeastNoiseVariance))
}

// noisePrecision is 1/MSE, corrected for the parameters by (n − parameters)/n, but not below a quarter.
func (regression) noisePrecision(p train.Problem, n models.Network) float64 {
	rows := p.TotalWeight()
	residualFreedom := max(rows-float64(n.LiveSize()), rows/4)
	return residualFreedom / rows / max(p.ErrorOf(n), likelihood.LeastNoiseVariance)
}
