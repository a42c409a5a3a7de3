package explorer

import (
	"context"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models/sphere"
)

// scales matches a unit's profile with a sum of Gaussians, whose scales the state's scheme chooses.
func scales(ctx context.Context, s State) (*Part, error) {
	gaussians := int(s.Numbers["count"])
	if !s.Activation.isSigmoid() {
		return scalesOfKernel(ctx, s.radialUnit(), s.Scheme, gaussians)
	}
	_, radial := s.unit()
	sum, err := matchProfile(ctx, radial, s.Scheme, gaussians)
	if err != nil {
		return nil, err
	}
	floats.Scale(1/sphere.Logistic(-radial.LogC), sum.Heights) // The profile is drawn from a height of 1.
	axis := distanceAxisFor(radial, s.Scheme)
	total := axis.newLines(scaledHeightLabel)
	profile := func(r float64) float64 { return sphere.Profile(radial.LogC, r*axis.stretch) }
	total.Add("the sigmoid’s profile", "sigmoid", profile)
	p := sumPart(axis, total, profile, sum)
	p.LogC = Float(radial.LogC)
	return p, nil
}

// scalesOfKernel matches over the sphere in every scheme, since some profiles never level off beyond it.
func scalesOfKernel(ctx context.Context, u radialUnit, scheme string, gaussians int) (*Part, error) {
	sum, err := u.match(ctx, scheme, gaussians)
	if err != nil {
		return nil, err
	}
	label := "height"
	if u.floor != 0 {
		label = "height above " + figure(u.floor)
	}
	total := sphereAxis(1).newLines(label)
	profile := func(r float64) float64 { return u.aboveFloor(r * r) }
	total.Add("the "+u.Label+"’s profile", "sigmoid", profile)
	p := sumPart(sphereAxis(1), total, profile, sum)
	if u.isNeverOn() {
		p.Facts["epsilon"] = "0, since the unit is never on"
	}
	return p, nil
}

// sumPart draws a sum over its profile, which total already has, and beside that its Gaussians and what it leaves.
func sumPart(axis distanceAxis, total *plot.Lines, profile func(r float64) float64, sum sphere.Sum) *Part {
	total.Add("the sum of Gaussians", "over", func(r float64) float64 { return sum.At(r * r) })
	residual := axis.newLines("profile less sum")
	residual.Add("residual", "area", func(r float64) float64 { return profile(r) - sum.At(r*r) })

	parts := axis.newLines("height")
	var listed []string
	for j, scale := range sum.Scales {
		parts.Add("Gaussian "+strconv.Itoa(j+1), "part", func(r float64) float64 { return sum.Heights[j] * math.Exp(-scale*r*r) })
		listed = append(listed, figure(scale))
	}
	return &Part{
		LogC:  noLogC,
		Lines: map[string]*plot.Lines{"sum": total, "parts": parts, "residual": residual},
		Facts: Facts{
			"epsilon": display.Number(sum.Epsilon, 2),
			"scales":  strings.Join(listed, ", "),
			"largest": figure(floats.Norm(sum.Heights, math.Inf(1))),
		},
	}
}

func matchProfile(ctx context.Context, radial sphere.Radial, scheme string, gaussians int) (sphere.Sum, error) {
	switch scheme {
	case "constant":
		return sphere.OnSphere(radial.LogC, radial.Lambda).WithScales(sphere.ConstantScales(gaussians)), nil
	case "free":
		return sphere.Unbounded(radial.LogC).WithFreeScales(ctx, gaussians, 1)
	}
	return sphere.Unbounded(radial.LogC).WithRatio(gaussians, 1), nil
}

// distanceAxis is the axis over which a scheme matches a profile. It runs from 0 to end.
type distanceAxis struct {
	label string
	end   float64
	// stretch turns a place on it into the profile's own r.
	stretch float64
}

// distanceAxisFor spans the sphere for constant scales. For the others it spans the profile, whose plateau ends near
// r = √(−ln C).
func distanceAxisFor(radial sphere.Radial, scheme string) distanceAxis {
	const (
		tail = 3 // Over this distance exp(−r²) falls to about a ten-thousandth.
	)
	if scheme == "constant" {
		return sphereAxis(math.Sqrt(radial.Lambda))
	}
	plateau := math.Sqrt(max(-radial.LogC, 0))
	return distanceAxis{label: scaledDistanceLabel, end: plateau + tail, stretch: 1}
}

func sphereAxis(stretch float64) distanceAxis {
	return distanceAxis{label: "the distance from t", end: sphere.Diameter, stretch: stretch}
}

func (a distanceAxis) newLines(yLabel string) *plot.Lines {
	return plot.NewLines(a.label, yLabel, 0, a.end)
}
