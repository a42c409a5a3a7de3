package radial

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// Spline is Duchon's thin-plate smoothing spline.
var Spline = &fit.Recipe{
	Name:     "spline",
	Summary:  "A thin-plate spline: r² ln r on each row, and a plane.",
	Settings: []fit.Setting{smoothingSetting},
	Scaling:  features.Warped,
	Limit:    limitUnitOnEachRow(maxKernelRows),

	UnitOnEachRow: true,
	Train:         fitSpline,
}

// splineRidges run from nearly interpolation to nearly the plane.
var splineRidges = []float64{1e-5, 1e-3, 1e-2, 0.1, 1, 10, 100, 1e4}

func fitSpline(job *fit.Job) (*fit.Outcome, error) {
	job.Progress.Advance("Choosing the smoothing", 0)
	p := job.Problem
	s := sitesOf(p).withPlaneAsTrend()
	plates := s.units(unit.ThinPlate, 1)
	best, err := s.smooth(job, plates, splineRidges)
	if err != nil {
		return nil, err
	}
	if !best.Solved() {
		return nil, message.Errorf("some rows lie too close together for a spline to pass through them all; allow smoothing")
	}

	// What the thin plates leave is the plane, and residuals that have no plane in them.
	remainder := p.Labels().Clone()
	remainder.AddProduct(-1, best.Weights, plates.Values(p.X))
	plane := fitPlane(p.X, remainder)
	if !plane.Solved() {
		return nil, fit.ErrOverflow
	}
	planes := unit.NewBlock(unit.Linear, p.Outputs(), p.Features(), plane.Weights, dense.New(p.Outputs(), 1))
	best.Units = append(best.Units, planes)
	best.Weights = best.Weights.Beside(dense.Identity(p.Outputs()))
	best.Bias = plane.Bias
	return outcomeOnRows(best, p)
}

// withPlaneAsTrend makes a constant and the features orthonormal, by Gram-Schmidt.
func (s sites) withPlaneAsTrend() sites {
	const leastLength = 1e-6 // of what the earlier ones leave of a feature that depends on them
	constant := slices.Repeat([]float64{1}, s.x.Cols)
	for _, term := range slices.Concat([][]float64{constant}, s.x.RowSlices()) {
		rest := s.detrend(s.detrend(dense.FromRows(term))) // the second time mends the rounding of the first
		length := floats.Norm(rest.Data, 2)
		if length > leastLength {
			floats.Scale(1/length, rest.Data)
			s.trend = s.trend.Above(rest)
		}
	}
	return s
}

// fitPlane is least squares on the features, with the shortest weights where several fit alike.
func fitPlane(x, y dense.Matrix) train.RidgeFit {
	const ridge = 1e-9
	space := train.NewRowSpace(x)
	if space == nil {
		return train.Ridge(x, y, train.Sampling{}, ridge)
	}
	plane := train.Ridge(space.Coordinates, y, train.Sampling{}, ridge)
	if plane.Solved() {
		plane.Weights = space.FeatureWeights(plane.Weights)
	}
	return plane
}
