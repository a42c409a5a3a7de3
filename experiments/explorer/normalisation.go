package explorer

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/plot"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/sphere"
)

// Cloud is some rows of three features on their way through a normalisation, and a unit that follows it.
type Cloud struct {
	Rows []CloudRow `json:"rows"`
	// Radius is √3.
	Radius Float   `json:"radius"`
	Centre []Float `json:"centre" doc:"The unit's t."`
	// Rim is the circle on which a LayerNorm's rows end.
	Rim [][]Float `json:"rim,omitempty" doc:"Absent for an RMSNorm, whose rows end all over the sphere."`
}

// CloudRow is one row after each step.
type CloudRow struct {
	Raw      []Float `json:"raw"`
	Centred  []Float `json:"centred"`
	Scaled   []Float `json:"scaled"`
	Distance Float   `json:"distance" doc:"From the scaled row to t."`
	Value    Float   `json:"value" doc:"The unit's, by way of the gain and the bias."`
	Shade    Float   `json:"shade" doc:"The value on a scale of colour from −1 to 1."`
}

const (
	cloudFeatures = 3
	cloudRows     = 120
)

var (
	cloudRadius = math.Sqrt(cloudFeatures)
	// cloudDirection is that of the unit's w.
	// No gain on the first feature turns it along (1, 1, 1), where it would have no centre.
	cloudDirection = []float64{2.0 / 3, -2.0 / 3, 1.0 / 3}
	rawCloud       = newRawCloud()
)

// newRawCloud draws rows whose features share a part, which gives the centring something to remove.
func newRawCloud() dense.Matrix {
	const ownDeviation, sharedDeviation, sharedMean = 0.62, 0.4, 0.35
	rng := rand.New(rand.NewPCG(2, 1)) //nolint:gosec // repeatable by design
	x := dense.New(cloudFeatures, cloudRows)
	for r := range cloudRows {
		shared := sharedMean + sharedDeviation*rng.NormFloat64()
		for j := range cloudFeatures {
			x.Set(j, r, shared+ownDeviation*rng.NormFloat64())
		}
	}
	return x
}

// normalisation shows how a LayerNorm or an RMSNorm puts rows on a sphere, where the unit that follows is radial.
func normalisation(_ context.Context, s State) (*Part, error) {
	n := newNormalised(s)
	radial := s.Activation.radialForm(n.folded(), cloudRadius)
	cloud := n.cloud(radial)

	stray := 0.0
	for _, row := range cloud.Rows {
		stray = max(stray, math.Abs(float64(row.Value)-radial.atDistance(float64(row.Distance))))
	}
	profile := plot.NewLines("the distance r from t", "the unit’s value", 0, sphere.Diameter*cloudRadius)
	profile.Add("φ(z₀ − λr²)", "gaussian", radial.atDistance)
	features := math.Round(s.Numbers["features"])
	return &Part{
		LogC:  noLogC,
		Cloud: cloud,
		Lines: map[string]*plot.Lines{"folded": profile, "length": lengthLines(features, n.epsilon)},
		Facts: Facts{
			"name":          s.Activation.Label,
			"folded-lambda": figure(radial.lambda),
			"folded-peak":   figure(radial.peak),
			"stray":         figure(stray),
			"root":          figure(math.Sqrt(features)),
		},
	}, nil
}

// normalised is the unit φ(w·(γ⊙u + β) + θ), where u is a row after its normalisation.
type normalised struct {
	centres    bool
	epsilon    float64
	gain, bias []float64
	ridge      sphere.Ridge
}

func newNormalised(s State) normalised {
	return normalised{
		centres: s.Normalisation == "layer",
		epsilon: s.Numbers["epsilon"],
		gain:    []float64{s.Numbers["gain"], 1, 1},
		bias:    []float64{s.Numbers["bias"], 0, 0},
		ridge:   sphere.Ridge{W: dense.Scaled(s.Numbers["norm"], cloudDirection), Theta: s.Numbers["theta"]},
	}
}

// argument is that of the unit as a network computes it.
func (n normalised) argument(u []float64) float64 {
	y := slices.Clone(u)
	floats.Mul(y, n.gain)
	floats.Add(y, n.bias)
	return n.ridge.At(y)
}

// folded returns w′ = γ⊙w and θ′ = θ + w·β. A centred row sums to zero, so
// the mean of w′ has no effect. It is taken off, which puts t in the rows' plane.
func (n normalised) folded() sphere.Ridge {
	w := slices.Clone(n.ridge.W)
	floats.Mul(w, n.gain)
	if n.centres {
		floats.AddConst(-floats.Sum(w)/cloudFeatures, w)
	}
	return sphere.Ridge{W: w, Theta: n.ridge.At(n.bias)}
}

func (n normalised) cloud(radial radialUnit) *Cloud {
	cloud := &Cloud{Radius: Float(cloudRadius), Centre: experiments.Cast[Float](radial.centre)}
	centred := rawCloud.Clone()
	if n.centres {
		centred.CentreColumns()
		cloud.Rim = rim()
	}
	// A model's map ends on the unit sphere, and its Epsilon is added to |x|² where a network's is added to |x|²/d.
	scaling := models.Sphere{Map: models.RMSNorm, Radius: 1, Epsilon: cloudFeatures * n.epsilon}
	onUnitSphere := scaling.Apply(centred)
	var values []float64
	for r := range cloudRows {
		u := dense.Scaled(cloudRadius, onUnitSphere.Col(r))
		values = append(values, radial.at(n.argument(u)))
		cloud.Rows = append(cloud.Rows, CloudRow{
			Raw:      experiments.Cast[Float](rawCloud.Col(r)),
			Centred:  experiments.Cast[Float](centred.Col(r)),
			Scaled:   experiments.Cast[Float](u),
			Distance: Float(radial.distanceTo(u)),
			Value:    Float(values[r]),
		})
	}
	for r, shade := range shadesOf(values) {
		cloud.Rows[r].Shade = shade
	}
	return cloud
}

// rim returns points around the circle in which the plane x₁ + x₂ + x₃ = 0 cuts the sphere.
func rim() (points [][]Float) {
	const degreesApart = 5
	across := []float64{1 / math.Sqrt2, -1 / math.Sqrt2, 0}
	up := dense.Scaled(1/math.Sqrt(6), []float64{1, 1, -2})
	for degrees := 0.0; degrees < 360; degrees += degreesApart {
		inPlane := onCircle(degrees, cloudRadius)
		point := dense.Scaled(inPlane[0], across)
		floats.AddScaled(point, inPlane[1], up)
		points = append(points, experiments.Cast[Float](point))
	}
	return points
}

// lengthLines draws |u| = √d·s/√(s² + ε) for a row whose root mean square, after any centring, is s.
// Two fixed values of ε show its effect while the chosen one is 0.
func lengthLines(features, epsilon float64) *plot.Lines {
	const widestSpread = 2 // beyond that of any row of the cloud
	radius := math.Sqrt(features)
	lines := plot.NewLines("the row’s spread s, before it is scaled", "its length |u|, after", 0, widestSpread)
	lengthWith := func(epsilon float64) func(float64) float64 {
		return func(spread float64) float64 {
			if epsilon == 0 {
				return radius
			}
			return radius * spread / math.Sqrt(spread*spread+epsilon)
		}
	}
	lines.Add("with your ε", "gaussian", lengthWith(epsilon))
	for _, other := range []float64{0.01, 0.1} {
		lines.Add("ε = "+figure(other), "other", lengthWith(other))
	}
	return lines
}
