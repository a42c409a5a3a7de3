package radial

import (
	"math"
	"slices"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/kernel"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// GaussianProcess is the posterior mean under a squared-exponential kernel.
var GaussianProcess = &fit.Recipe{
	Name:    "gp",
	Summary: "A Gaussian process with a length scale for each input, set by the marginal likelihood.",
	Scaling: features.Cyclic,
	Limit:   limitUnitOnEachRow(maxKernelRows),

	UnitOnEachRow: true,
	Train:         fitProcess,
}

const (
	// The kernel is learned on at most kernelRows, in kernelSteps of n³ each.
	kernelRows, kernelSteps = 1000, 60
	// startingRidge is the first guess at the noise's variance over the signal's.
	startingRidge = 0.1
	// leastRidge keeps the covariance of a few hundred rows positive definite in float64.
	// Where that of more rows is not, the ridge grows by ridgeGrowth, up to ridgeTries times.
	leastRidge, ridgeGrowth, ridgeTries = 1e-14, 10, 12
)

func fitProcess(job *fit.Job) (*fit.Outcome, error) {
	job.Progress.Advance("Learning the length scales", 0)
	interpolant, err := WithoutNoise(job)
	if interpolant != nil || err != nil {
		return interpolant, err
	}
	sample := job.Problem.Sample(job.Stream(fit.FoldStream), kernelRows)
	search := kernel.Search{Start: roundKernel(sample.X, startingRidge), Steps: kernelSteps, LeastRidge: leastRidge}
	learned, err := search.Learn(job.Context, sample)
	if err != nil {
		return nil, err
	}
	best := posteriorMean(sitesOf(job.Problem), learned.Kernel)
	if !best.Solved() {
		return nil, fit.ErrOverflow
	}
	return outcomeOnRows(best, job.Problem)
}

// roundKernel returns the smooth kernel whose length, along every feature, is half the typical distance in x.
func roundKernel(x dense.Matrix, ridge float64) kernel.Kernel {
	return kernel.Kernel{Shape: kernel.Smooth, Metric: slices.Repeat([]float64{2 / typicalDistance(x)}, x.Rows), Ridge: ridge}
}

// posteriorMean returns that under a smooth kernel, as a Gaussian on each site.
func posteriorMean(s sites, k kernel.Kernel) train.RidgeFit {
	units := s.units(unit.MetricGaussian, 0)
	copy(units.Field(scaleField).Data, k.Metric)
	values := units.Values(s.x)
	ridge := k.Ridge
	for range ridgeTries {
		f := s.solveExactly(units, values, ridge)
		if f.Solved() && roundingIsSlight(f) {
			return f
		}
		ridge *= ridgeGrowth
	}
	return train.Unsolved()
}

// roundingIsSlight reports whether the most that rounding can add to a prediction is below the fit's own error.
// A smooth function without noise is best fitted by wide units, whose weights are far larger than [maxWeightSum].
func roundingIsSlight(f train.RidgeFit) bool {
	const unitRoundoff = 0x1p-53
	weightSum := largestWeightSum(f)
	return weightSum <= maxWeightSum || unitRoundoff*weightSum <= math.Sqrt(f.Risk/float64(f.LeftOut.Cols))
}
