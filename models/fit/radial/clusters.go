package radial

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/cluster"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

// KMeans is Moody and Darken's network.
var KMeans = &fit.Recipe{
	Name:     "rbf-kmeans",
	Summary:  "Gaussians of one width on k-means centres.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    onKMeans.train,
}

// Mixture takes its Gaussians from expectation-maximisation.
var Mixture = &fit.Recipe{
	Name:     "rbf-em",
	Summary:  "Gaussians with the centres and widths of a mixture fitted to the inputs.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    placement{place: placeByMixture}.train,
}

var onKMeans = placement{place: placeByKMeans}

const (
	// leastRadius and leastVariance keep a Gaussian from collapsing where its rows agree.
	leastRadius, leastVariance = 0.02, 0.01
	// mixtureSteps is few, since the mixture starts from k-means.
	mixtureSteps = 15
	// leastMixtureSize keeps the logarithm of a component that has lost its rows finite.
	leastMixtureSize = 1e-9
)

// clustersOf lists the rows of up to so many k-means clusters, without those whose mean would quote a row.
func clustersOf(p train.Problem, count int, rng *rand.Rand) [][]int {
	count = min(count, max(p.Rows()/cluster.LeastRows, 1))
	clusters := cluster.Members(p.X, cluster.Euclidean(p.Features()), cluster.KMeansOfSample(p, count, rng))
	clusters = slices.DeleteFunc(clusters, func(rows []int) bool { return len(rows) < cluster.LeastRows })
	if len(clusters) == 0 {
		return [][]int{dense.Indices(p.Rows())}
	}
	return clusters
}

// moments returns each cluster's mean and variance along each input, a row for each cluster.
func moments(x dense.Matrix, clusters [][]int) (means, variances dense.Matrix) {
	means = dense.New(len(clusters), x.Rows)
	variances = dense.New(len(clusters), x.Rows)
	for k, rows := range clusters {
		for j, values := range x.PickCols(rows).RowSlices() {
			means.Row(k)[j], variances.Row(k)[j] = stat.PopMeanVariance(values, nil)
		}
	}
	return means, variances
}

// placeByKMeans gives all Gaussians the clusters' root mean squared radius.
func placeByKMeans(p train.Problem, units int, rng *rand.Rand) layout {
	centres, variances := moments(p.X, clustersOf(p, units, rng))
	radius := math.Sqrt(floats.Sum(variances.Data)/float64(centres.Rows)) + leastRadius
	return func(widening float64) unit.Block { return unitsAt(unit.EqualGaussian, centres, 1/(widening*radius)) }
}

// ellipsoids lays out Gaussians of the given variances. A row lies about
// √inputs deviations from its centre, so that is the unit of width.
func ellipsoids(centres, variances dense.Matrix) layout {
	return func(widening float64) unit.Block {
		block := unitsAt(unit.Gaussian, centres, 0)
		metrics := block.Field(scaleField).Data
		for i, variance := range variances.Data {
			metrics[i] = 1 / (widening * math.Sqrt((variance+leastVariance)*float64(centres.Cols)))
		}
		return block
	}
}

// placeByMixture runs expectation-maximisation for Gaussians with diagonal covariances.
func placeByMixture(p train.Problem, units int, rng *rand.Rand) layout {
	means, variances := moments(p.X, clustersOf(p, units, rng))
	if means.Rows == 1 {
		return ellipsoids(means, variances)
	}
	sizes := slices.Repeat([]float64{1}, means.Rows)
	for range mixtureSteps {
		for k, shares := range responsibilities(p.X, means, variances, sizes).RowSlices() {
			sizes[k] = floats.Sum(shares) + leastMixtureSize
			if sizes[k] < cluster.LeastRows {
				continue
			}
			for j, values := range p.X.RowSlices() {
				means.Row(k)[j], variances.Row(k)[j] = stat.PopMeanVariance(values, shares)
			}
		}
	}
	return ellipsoids(means, variances)
}

// responsibilities returns each component's share of each column of x: the softmax of the log densities.
func responsibilities(x, means, variances dense.Matrix, sizes []float64) dense.Matrix {
	components := ellipsoids(means, variances)(1 / math.Sqrt(float64(x.Rows))) // one deviation wide
	logDensities := dense.New(components.Units, x.Cols)
	for k, row := range logDensities.RowSlices() {
		shape := components.Kind.Shape(components, k)
		logHeight := math.Log(sizes[k])
		for _, scale := range shape.Weights {
			logHeight += math.Log(scale)
		}
		for r, distance := range shape.Coordinates(x) {
			row[r] = logHeight - distance*distance/2
		}
	}
	var shares dense.Matrix
	likelihood.Probabilities(&shares, logDensities)
	return shares
}
