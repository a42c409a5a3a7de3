package explorer

// This file is the section on profiles for an activation other than the sigmoid, whose profile is a kernel of some kind.

import (
	"context"
	"math"

	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models/sphere"
	"basislab/models/unit"
)

// Match is how well so many Gaussians on the unit's centre, with scales at a fixed ratio, match its profile on the sphere.
type Match struct {
	Count int   `json:"count"`
	Error Float `json:"error" doc:"The root mean square of the difference, over that of the profile: √ε."`
}

// mostMatched is the longest sum that is compared. Beyond it the bound on the heights leaves little to gain.
const mostMatched = 5

func kernels(ctx context.Context, u radialUnit) (*Part, error) {
	p := &Part{
		LogC:  noLogC,
		Lines: map[string]*plot.Lines{"activation": activationLines(u), "kernel": kernelLines(u)},
		Facts: Facts{"peak": figure(u.peak), "lowest": figure(u.lowest()), "reach": describeReach(u)},
	}
	least := math.Inf(1)
	for count := 1; count <= mostMatched; count++ {
		sum, err := u.match(ctx, "ratio", count)
		if err != nil {
			return nil, err
		}
		least = min(least, sum.Epsilon) // A longer sum may leave a height at 0, which the search does not try.
		p.Matches = append(p.Matches, Match{Count: count, Error: Float(math.Sqrt(least))})
	}
	p.Facts["matches"] = describeMatches(u, p.Matches)
	return p, nil
}

// lowest is the argument at the point opposite the centre.
func (u radialUnit) lowest() float64 { return u.peak - u.lambda*sphere.Diameter*sphere.Diameter }

// activationLines draws φ, with the ends of the stretch that the sphere covers.
func activationLines(u radialUnit) *plot.Lines {
	const margin, leastReach = 1, 3 // Every activation has its bend within that reach of zero.
	lines := plot.NewLines("z = w·x + θ", "φ(z)", min(u.lowest(), -leastReach)-margin, max(u.peak, leastReach)+margin)
	lines.Add(u.Label, "sigmoid", u.at)
	lines.Marks = []plot.Mark{mark(u.lowest(), u.at(u.lowest()), "−t"), mark(u.peak, u.at(u.peak), "t")}
	return lines
}

// kernelLines draws the profile along a great circle through the centre.
func kernelLines(u radialUnit) *plot.Lines {
	lines := plot.NewLines("the distance r from t, to either side", "φ(z₀ − λr²)", -sphere.Diameter, sphere.Diameter)
	lines.Add("the "+u.Label+"’s profile", "sigmoid", u.atDistance)
	if u.edge() > 0 && u.edge() < sphere.Diameter {
		lines.Marks = []plot.Mark{mark(u.edge(), u.at(0), "r = "+figure(u.edge()))}
	}
	return lines
}

// describeReach is a sentence on where the argument is positive.
func describeReach(u radialUnit) string {
	switch {
	case u.isNeverOn():
		return "It is never on, since z₀ ≤ 0."
	case u.peak <= 0:
		return "Since z₀ ≤ 0, the sphere sees only the lower tail."
	case u.lowest() < 0 && u.isCompact:
		return "Its radius of support is " + figure(u.edge()) + "."
	case u.lowest() < 0:
		return "Its argument is positive within " + figure(u.edge()) + " of t."
	case u.isLinearAboveZero:
		return "It is linear on the whole sphere, since θ ≥ |w|."
	}
	return "Its argument is positive on the whole sphere, since θ ≥ |w|."
}

func describeMatches(u radialUnit, matches []Match) string {
	if u.isNeverOn() {
		return "There is nothing to match."
	}
	percent := func(count int) string { return display.Number(100*float64(matches[count-1].Error), 2) + "%" }
	return "One leaves " + percent(1) + ", two " + percent(2) + " and three " + percent(3) + "."
}

// match fits Gaussians to what the profile has above its floor, over the sphere.
func (u radialUnit) match(ctx context.Context, scheme string, gaussians int) (sphere.Sum, error) {
	if u.isNeverOn() {
		return sphere.Sum{Scales: sphere.ConstantScales(gaussians), Heights: make([]float64, gaussians)}, nil
	}
	samples := sphere.ProfileOnSphere(u.aboveFloor, u.edge())
	switch scheme {
	case "constant":
		return samples.WithScales(sphere.ConstantScales(gaussians)), nil
	case "free":
		return samples.WithFreeScales(ctx, gaussians, u.ownScale())
	}
	return samples.WithRatio(gaussians, u.ownScale()), nil
}

func (u radialUnit) aboveFloor(square float64) float64 { return u.profile(square) - u.floor }

// ownScale is that of about the narrowest Gaussian that is of use. A tail falls as exp(−λr²) or, for tanh, twice as fast.
// A GELU's falls as exp(−z²/2), and so faster the lower z₀ is. A bump that ends at an edge needs Gaussians within that.
func (u radialUnit) ownScale() float64 {
	if u.isCompact {
		return 2 / min(u.edge()*u.edge(), sphere.Diameter)
	}
	if u.Name == unit.GELU.Name {
		return u.lambda * max(2, -u.peak)
	}
	return 2 * u.lambda
}
