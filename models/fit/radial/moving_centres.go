package radial

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/cluster"
	"basislab/models/fit/features"
	"basislab/models/fit/sizesearch"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

var (
	metricSetting = fit.Setting{
		Name: "metric", Default: "diagonal", Choices: []string{"diagonal", "full"},
		Help: "Whether the learned distance only weighs the inputs, or also turns them.",
	}
	scalesSetting = fit.Setting{
		Name: "scales", Default: "free", Choices: []string{"free", "constant", "ratio"},
		Help: "Each centre's three scales are its own, the same for all centres, or in the ratio 1 : 2 : 4.",
	}

	kindByMetric = map[string]unit.Kind{"diagonal": unit.MetricGaussian, "full": unit.RotatedGaussian}
	kindByScales = map[string]unit.Kind{"free": unit.FreeScales, "constant": unit.CommonScales, "ratio": unit.RatioScales}
)

// GRBF is Poggio and Girosi's generalised RBF network.
var GRBF = &fit.Recipe{
	Name:     "grbf",
	Summary:  "Gaussians of one width, whose centres move.",
	Settings: []fit.Setting{fit.Units, fit.Starts},
	Scaling:  features.Warped,
	Train:    sizesearch.Starter(startGRBF).Train,
}

// HyperBF is that with a weighted norm.
var HyperBF = &fit.Recipe{
	Name:     "hyperbf",
	Summary:  "Moving Gaussians that share a learned distance.",
	Settings: []fit.Setting{fit.Units, fit.Starts, metricSetting},
	Scaling:  features.Warped,
	Limit:    limitHyperBF,
	Train:    sizesearch.Starter(startHyperBF).Train,
}

// Multiscale is that with several widths on each centre.
var Multiscale = &fit.Recipe{
	Name:     "multiscale",
	Summary:  "Three Gaussians of different widths on each moving centre.",
	Settings: []fit.Setting{fit.Units, fit.Starts, scalesSetting},
	Scaling:  features.Warped,
	Train:    sizesearch.Starter(startMultiscale).Train,
}

func limitHyperBF(job *fit.Job) error {
	if metricSetting.Choice(job) == "full" {
		return sizesearch.LimitPairs(job)
	}
	return nil
}

func startGRBF(_ *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block {
	return []unit.Block{overlappingOnClusters(unit.EqualGaussian, p, units, rng)}
}

func startHyperBF(job *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block {
	return []unit.Block{overlappingOnClusters(kindByMetric[metricSetting.Choice(job)], p, units, rng)}
}

// multiscaleStart holds, by field, the heights a and b of the two narrower Gaussians, and the factors p and q on their scale.
var multiscaleStart = map[string]float64{"a": 0.3, "b": 0.1, "p": 2, "q": 4}

func startMultiscale(job *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block {
	kind := kindByScales[scalesSetting.Choice(job)]
	block := overlappingOnClusters(kind, p, units, rng)
	for i, field := range kind.Fields()[firstOwnField:] {
		floats.AddConst(multiscaleStart[field.Name], block.Field(firstOwnField+i).Data)
	}
	return []unit.Block{block}
}

// overlappingOnClusters starts units on k-means centres. Two have the scale
// twoUnitScale over the rows' typical distance, and more narrow about as their spacing does.
func overlappingOnClusters(kind unit.Kind, p train.Problem, units int, rng *rand.Rand) unit.Block {
	const twoUnitScale = 1.5
	centres := cluster.KMeansOfSample(p, units, rng)
	narrowing := math.Pow(float64(len(centres))/2, 1/float64(p.Features()+1))
	return unitsAt(kind, dense.FromRows(centres...), twoUnitScale/typicalDistance(p.X)*narrowing)
}
