package explorer

import (
	"context"
	"math"

	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models/sphere"
)

// Level is where the unit has one value: the plane x·t = Height, which cuts
// the sphere at Distance from t, and at Angle degrees from it.
type Level struct {
	Value    Float `json:"value"`
	Height   Float `json:"height"`
	Distance Float `json:"distance" doc:"Null if the plane misses the sphere."`
	Angle    Float `json:"angle"`
}

// cut shows that a unit's planes cut the sphere in circles about t, so that there it equals its radial form.
func cut(_ context.Context, s State) (*Part, error) {
	ridge, sigmoid := s.unit()
	u := s.radialUnit()
	label := "φ(w·x + θ)"
	if u.isSigmoid() {
		label = "σ(w·x + θ)"
	}
	point := func(degrees float64) []float64 { return onCircle(s.Numbers["angle"]+degrees, s.Numbers["radius"]) }
	around := plot.NewLines("angle from the centre t, in degrees", "value", -180, 180)
	around.Add(label, "sigmoid", func(degrees float64) float64 { return u.at(ridge.At(point(degrees))) })
	around.Add("its radial form", "over", func(degrees float64) float64 { return u.atDistance(u.distanceTo(point(degrees))) })
	p := &Part{
		LogC:  noLogC,
		Lines: map[string]*plot.Lines{"around": around},
		Facts: Facts{
			"name":   u.Label,
			"lambda": figure(u.lambda),
			"peak":   figure(u.peak),
			"off":    figure(largestDifference(around)),
		},
	}
	if !u.isSigmoid() {
		p.addLevelsOfArgument(ridge, u.Activation)
		return p, nil
	}
	p.addLevelsOfSigmoid(ridge)
	p.LogC = Float(sigmoid.LogC)
	p.Facts["c"] = display.FromLog(sigmoid.LogC)
	p.Facts["gap"] = figure(sphere.Gap(sigmoid.LogC))
	return p, nil
}

// addLevelsOfSigmoid finds where a sigmoid has the values 0.1, 0.2, …, 0.9. It has the value v at z = ln(v/(1 − v)).
func (p *Part) addLevelsOfSigmoid(ridge sphere.Ridge) {
	p.Shades = []Float{0}
	for tenths := 1.0; tenths < 10; tenths++ {
		p.Levels = append(p.Levels, levelAt(ridge, math.Log(tenths/(10-tenths)), tenths/10))
		p.Shades = append(p.Shades, Float((tenths+0.5)/10)) // the value in the middle of the band
	}
}

// addLevelsOfArgument finds where z is −4, −3, …, 4. Levels of the value would not do, since a GELU takes some values twice.
func (p *Part) addLevelsOfArgument(ridge sphere.Ridge, a Activation) {
	const reach = 4.0
	inBands := []float64{a.at(-reach - 0.5)}
	for z := -reach; z <= reach; z++ {
		p.Levels = append(p.Levels, levelAt(ridge, z, a.at(z)))
		inBands = append(inBands, a.at(z+0.5))
	}
	p.Shades = shadesOf(inBands)
}

// levelAt finds where |w|·(x·t) + θ = z.
func levelAt(ridge sphere.Ridge, z, value float64) Level {
	height := (z - ridge.Theta) / ridge.Norm()
	radians := math.Acos(min(max(height, -1), 1))
	distance := math.NaN()
	if math.Abs(height) <= 1 {
		distance = math.Sqrt(2 - 2*height)
	}
	return Level{Value: Float(value), Height: Float(height), Distance: Float(distance), Angle: Float(radians * 180 / math.Pi)}
}
