package radial

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

var widthSetting = fit.Setting{
	Name: "width", Default: 0.0, Max: 10_000,
	Help: "The Gaussians' deviation, in deviations of the inputs. 0 lets the fit choose.",
}

// RBF is kernel ridge regression with a Gaussian kernel.
var RBF = &fit.Recipe{
	Name:     "rbf",
	Summary:  "One Gaussian on each row, with the width and the smoothing that best predict a row left out.",
	Settings: []fit.Setting{widthSetting, smoothingSetting},
	Scaling:  features.Warped,
	Limit:    limitUnitOnEachRow(maxKernelRows),

	UnitOnEachRow: true,
	Train:         fitRBF,
}

var (
	// rbfWidths double from one to the next. They are multiples of √features, as typical distances are.
	rbfWidths = floats.LogSpan(make([]float64, 8), 1.0/32, 4)
	// rbfRidges are ratios of the noise's variance to the signal's.
	rbfRidges = []float64{1e-7, 1e-5, 1e-3, 1e-2, 0.1, 1}
)

func fitRBF(job *fit.Job) (*fit.Outcome, error) {
	widths := []float64{widthSetting.Float(job)}
	if widths[0] == 0 {
		widths = dense.Scaled(math.Sqrt(float64(job.Problem.Features())), rbfWidths)
	}
	s := sitesOf(job.Problem)
	best := train.Unsolved()
	for i, width := range widths {
		job.Progress.Advance("Choosing the width and the smoothing", float64(i)/float64(len(widths)))
		f, err := s.smooth(job, s.units(unit.EqualGaussian, 1/width), rbfRidges)
		if err != nil {
			return nil, err
		}
		best = train.LeastRisk(best, f)
	}
	if !best.Solved() {
		const text = "Gaussians of width %.3g overlap too much to pass through every row; " +
			"give a smaller width, or allow smoothing"
		return nil, message.Errorf(text, widths[0])
	}
	return outcomeOnRows(best, job.Problem)
}
