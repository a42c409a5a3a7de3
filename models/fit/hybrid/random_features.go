package hybrid

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
	"basislab/models/privacy"
	"basislab/models/unit"
)

// A grown network commits to the few effects that the rows prove. A random-feature
// model has many fixed units, whose output weights a ridge keeps small, as a
// Gaussian process does. On small, noisy tables a blend of the two beats either.

// placement returns some alternative sets of units among the columns of x, given each feature's relevance.
type placement func(x dense.Matrix, relevance []float64, rng *rand.Rand) [][]unit.Block

var placements = []placement{localUnits, broadUnits}

// fitRandomFeatures returns a member for each placement that can be solved. grown is the teacher of the grown
// members, which has judged every row. The new members are numbered from firstIndex.
func fitRandomFeatures(job *fit.Job, grown *teacher, firstIndex int) ([]member, error) {
	rng := job.Stream(fit.FoldStream)
	relevance := featureRelevance(grown.network, job.Problem.Sample(rng, relevanceRows).X, rng)
	leftOut := train.ScoresOf(grown.residuals)
	p := job.Problem.Winsorised(leftOut).Linearised(leftOut)

	fits := make([]train.RidgeFit, len(placements))
	err := job.Parallel(len(placements), func(i int) error {
		fits[i] = bestRidgeFit(p, placements[i](p.X, relevance, job.MemberStream(firstIndex+i)))
		return job.Context.Err()
	})
	if err != nil {
		return nil, err
	}
	var members []member
	for _, f := range fits {
		if f.Solved() {
			network := f.Network()
			prior := grown.prior
			prior.Input = inputPrecisionsOf(network)
			members = append(members, member{network: network, prior: prior, leftOut: f.LeftOut})
		}
	}
	return members, nil
}

// bestRidgeFit returns the set of units, and the ridge, with the least leave-one-out error.
func bestRidgeFit(p train.Problem, alternatives [][]unit.Block) train.RidgeFit {
	best := train.Unsolved()
	for _, units := range alternatives {
		values := models.NewNetwork(p.Features(), p.Outputs(), units...).Values(p.X)
		meanWeight := p.TotalWeight() / float64(p.Rows())
		ridges := dense.Scaled(meanWeight*train.TotalVariance(values), randomFeatureRidges)
		f := train.Ridge(values, p.Labels(), p.Sampling, ridges...)
		f.Units = units
		best = train.LeastRisk(best, f)
	}
	return best
}

// inputPrecisionsOf returns the precisions under which a network's input weights are typical: 1/mean square.
func inputPrecisionsOf(n models.Network) []float64 {
	params := n.Params()
	squares := make([]float64, n.Inputs)
	for i, slot := range n.Slots() {
		if slot.Role == unit.Sensitivity {
			squares[slot.Input] += params[i] * params[i]
		}
	}
	precisions := make([]float64, n.Inputs)
	for j, sum := range squares {
		precisions[j] = float64(n.Units()) / sum
	}
	return precisions
}

// localUnits are steps along one feature, and bumps over a few: what trees would find.
func localUnits(x dense.Matrix, relevance []float64, rng *rand.Rand) [][]unit.Block {
	chances := evenedOut(relevance, localRelevancePower)
	var units unitList
	for k, centre := range neighbourMeans(x, chances, min(maxLocalUnits, localUnitsPerRow*x.Cols), rng) {
		span := min(leastBumpFeatures+rng.IntN(mostBumpFeatures-leastBumpFeatures+1), x.Rows)
		if k%10 < stepsInTen {
			axis := make([]float64, x.Rows)
			axis[cluster.PickWeighted(rng, chances)] = 1
			units.addSigmoid(axis, centre, localStepSlope)
		} else {
			metric, at := randomBump(centre, chances, span, rng)
			units.addGaussian(metric, at, bumpScale/math.Sqrt(float64(span)))
		}
	}
	return [][]unit.Block{units.blocks()}
}

// randomBump draws so many different features. It returns a metric and a centre that are 0 on all the others.
func randomBump(point, chances []float64, span int, rng *rand.Rand) (metric, centre []float64) {
	metric = make([]float64, len(point))
	centre = make([]float64, len(point))
	chances = slices.Clone(chances)
	for range span {
		j := cluster.PickWeighted(rng, chances)
		chances[j] = 0
		metric[j] = math.Exp(bumpLogDeviation * rng.NormFloat64())
		centre[j] = point[j]
	}
	return metric, centre
}

// broadUnits are Gaussians over all features, with an alternative for each width.
func broadUnits(x dense.Matrix, relevance []float64, rng *rand.Rand) [][]unit.Block {
	metric := normalisedMetric(x, evenedOut(relevance, broadRelevancePower))
	centres := neighbourMeans(x, metric, min(maxBroadUnits, x.Cols), rng)
	var alternatives [][]unit.Block
	for _, sharpness := range broadSharpnesses {
		alternatives = append(alternatives, []unit.Block{gaussiansAt(centres, dense.Scaled(sharpness, metric))})
	}
	return alternatives
}

// evenedOut raises each share of relevance, after a floor, to a power below 1.
func evenedOut(relevance []float64, power float64) []float64 {
	floor := relevanceFloor / float64(len(relevance))
	weights := make([]float64, len(relevance))
	for j, share := range relevance {
		weights[j] = math.Pow(share+floor, power)
	}
	return weights
}

// neighbourMeans returns points among the rows. Each is the mean of a few that lie near each other, so it quotes none.
func neighbourMeans(x dense.Matrix, metric []float64, count int, rng *rand.Rand) [][]float64 {
	neighbours := cluster.NewNeighbours(x, metric, rng)
	means := make([][]float64, count)
	for i := range means {
		means[i] = privacy.NoisyMean(neighbours.Rows.PickCols(neighbours.Draw(cluster.LeastRows, rng)))
	}
	return means
}

// featureRelevance is permutation importance: each feature's share of the squared
// change that shuffling the features, one at a time, makes to n's output.
func featureRelevance(n models.Network, x dense.Matrix, rng *rand.Rand) []float64 {
	shares := make([]float64, x.Rows)
	shuffle := rng.Perm(x.Cols)
	used := n.UsedInputs()
	n = n.Remap(used)
	x = x.PickRows(used)

	unshuffled := n.Evaluate(x).Data
	for j, feature := range used {
		original := slices.Clone(x.Row(j))
		copy(x.Row(j), dense.Pick(original, shuffle))
		change := floats.Distance(n.Evaluate(x).Data, unshuffled, 2)
		shares[feature] = change * change
		copy(x.Row(j), original)
	}
	const leastTotal = 1e-300 // the network may be a constant
	floats.Scale(1/(floats.Sum(shares)+leastTotal), shares)
	return shares
}
