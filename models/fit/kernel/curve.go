package kernel

import (
	"context"
	"math"
	"slices"

	"basislab/models/fit/train"
)

// A handful of points can show a shape plainly, and yet each is needed for it. Held-out rows then speak against every
// curve, and a network has more weights than there are rows to pay for. A kernel has so few that its evidence can still tell.

const (
	// A handful is from leastCurveRows to mostCurveRows, with curveRowsPerFeature for each feature.
	leastCurveRows, mostCurveRows, curveRowsPerFeature = 5, 15, 4
	// The search takes curveSteps. It starts from a length of about half a deviation, and from little noise.
	curveSteps, curveSharpness, curveRidge = 30, 1.5, 0.03
	// leastCurveRidge is there because so few rows cannot show that there is no noise at all.
	leastCurveRidge = 1e-5
	// The rows must be likelier on the curve than as noise, by curveNatsPerRow for each
	// beyond the freeRows that any curve can pass through. A clean shape gains about four times that.
	curveNatsPerRow, freeRows = 0.25, 3
)

// Curve is a smooth function on which a handful of rows lie.
type Curve struct {
	Kernel Kernel
	// Noise is the variance of the rows about it.
	Noise float64
}

// CleanCurve returns that of a least-squares problem. It reports false unless the rows are a handful, and are clearly no noise.
func CleanCurve(ctx context.Context, p train.Problem) (Curve, bool) {
	leastRows := max(leastCurveRows, curveRowsPerFeature*p.Features())
	if !p.Likelihood.IsLeastSquares() || p.Rows() < leastRows || p.Rows() > mostCurveRows {
		return Curve{}, false
	}
	metric := slices.Repeat([]float64{curveSharpness / math.Sqrt(float64(p.Features()))}, p.Features())
	search := Search{Start: Kernel{Metric: metric, Ridge: curveRidge}, Steps: curveSteps, LeastRidge: leastCurveRidge}
	learned, err := search.Learn(ctx, p)
	if err != nil {
		return Curve{}, false // the caller looks at the context
	}
	search.Start.Ridge = math.Exp(maxLogarithm)
	noiseAlone := newEvidence(search, p).judge(make([]float64, p.Features()+1))
	curve := Curve{Kernel: learned.Kernel, Noise: learned.Ridge * learned.Signal}
	return curve, noiseAlone.Loss-learned.Loss >= curveNatsPerRow*float64(p.Rows()-freeRows)
}
