package explorer

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models/sphere"
)

// profiles sets a sigmoid's radial profile beside the Gaussian, and shows its other radial forms.
// Those belong to the sigmoid alone, so any other activation gets [kernels].
func profiles(ctx context.Context, s State) (*Part, error) {
	if !s.Activation.isSigmoid() {
		return kernels(ctx, s.radialUnit())
	}
	ridge, best := s.unit()
	chosen := ridge.RadialWith(s.Numbers["lambda"] * best.Lambda)
	family := familyLines(ridge, best)
	if s.Numbers["lambda"] != 1 {
		family.Marks = append(family.Marks, mark(chosen.Lambda, chosen.LogC, "yours"))
	}
	return &Part{
		LogC:  Float(best.LogC),
		Map:   new(plot.NewGapMap(mostNorm, leastTheta, mostTheta)),
		Lines: map[string]*plot.Lines{"profile": profileLines(best.LogC, ridge.Norm()), "family": family},
		Facts: Facts{
			"c":             display.FromLog(best.LogC),
			"gap":           figure(sphere.Gap(best.LogC)),
			"gap-on-sphere": figure(sphere.GapOnSphere(best.LogC, ridge.Norm())),
			"dummy":         describeDummy(ridge),
			"chosen-lambda": figure(chosen.Lambda),
			"chosen-length": figure(floats.Norm(chosen.Centre, 2)),
			"chosen-c":      display.FromLog(chosen.LogC),
			"chosen-gap":    figure(sphere.Gap(chosen.LogC)),
		},
	}, nil
}

// profileLines draws a profile, the Gaussian and their difference. The sphere ends at r = 2√λ = √(2|w|).
func profileLines(logC, norm float64) *plot.Lines {
	const farthest = 5 // The sphere of the steepest unit ends before this r.
	profile := func(r float64) float64 { return sphere.Profile(logC, r) }
	gaussian := func(r float64) float64 { return math.Exp(-r * r) }
	lines := plot.NewLines(scaledDistanceLabel, scaledHeightLabel, 0, farthest)
	lines.Add("the sigmoid’s profile", "sigmoid", profile)
	lines.Add("the Gaussian", "gaussian", gaussian)
	lines.Add("their difference", "area", func(r float64) float64 { return profile(r) - gaussian(r) })
	gap := sphere.Gap(logC)
	lines.Marks = []plot.Mark{mark(sphere.WidestAt(logC), gap, "gap "+figure(gap))}
	lines.Beyond = &plot.Mark{X: Float(math.Sqrt(2 * norm)), Label: "off the sphere"}
	return lines
}

// familyLines draws ln C of a sigmoid's radial forms, over the range of λ that its control has.
func familyLines(ridge sphere.Ridge, best sphere.Radial) *plot.Lines {
	lines := plot.NewLines("λ", "ln C", leastLambda*best.Lambda, mostLambda*best.Lambda)
	lines.Add("ln C of each radial form", "sigmoid", func(lambda float64) float64 { return ridge.RadialWith(lambda).LogC })
	lines.Marks = []plot.Mark{mark(best.Lambda, best.LogC, "best")}
	return lines
}

func describeDummy(ridge sphere.Ridge) string {
	if _, v, ok := ridge.Dummy(); ok {
		return "exists, with v = " + figure(v[0]) + " or " + figure(v[1])
	}
	return "does not exist"
}

func mark(x, y float64, label string) plot.Mark {
	return plot.Mark{X: Float(x), Y: Float(y), Label: label}
}
