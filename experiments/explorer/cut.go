package explorer

import (
	"context"
	"math"

	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/models/sphere"
)

// Level is where the sigmoid has one value: the plane x·t = Height, which cuts
// the sphere at Distance from t, and at Angle degrees from it.
type Level struct {
	Value    Float `json:"value"`
	Height   Float `json:"height"`
	Distance Float `json:"distance" doc:"Null if the plane misses the sphere."`
	Angle    Float `json:"angle"`
}

// cut shows that a sigmoid's planes cut the sphere in circles about t, so that there it equals its radial form.
func cut(_ context.Context, s State) (*Part, error) {
	ridge, radial := s.unit()
	point := func(degrees float64) []float64 { return onCircle(s.Numbers["angle"]+degrees, s.Numbers["radius"]) }
	around := plot.NewLines("angle from the centre t, in degrees", "value", -180, 180)
	around.Add("σ(w·x + θ)", "sigmoid", func(degrees float64) float64 { return sphere.Logistic(ridge.At(point(degrees))) })
	around.Add("its radial form", "over", func(degrees float64) float64 { return radial.At(point(degrees)) })
	return &Part{
		LogC:   Float(radial.LogC),
		Lines:  map[string]*plot.Lines{"around": around},
		Levels: levels(ridge),
		Facts: Facts{
			"lambda": figure(radial.Lambda),
			"c":      display.FromLog(radial.LogC),
			"gap":    figure(sphere.Gap(radial.LogC)),
			"off":    figure(largestDifference(around)),
		},
	}, nil
}

// levels finds where a sigmoid has the values 0.1, 0.2, …, 0.9. It has the value v where |w|·(x·t) + θ = ln(v/(1 − v)).
func levels(ridge sphere.Ridge) []Level {
	var all []Level
	for tenths := 1.0; tenths < 10; tenths++ {
		logit := math.Log(tenths / (10 - tenths))
		height := (logit - ridge.Theta) / ridge.Norm()
		radians := math.Acos(min(max(height, -1), 1))
		distance := math.NaN()
		if math.Abs(height) <= 1 {
			distance = math.Sqrt(2 - 2*height)
		}
		all = append(all, Level{
			Value:    Float(tenths / 10),
			Height:   Float(height),
			Distance: Float(distance),
			Angle:    Float(radians * 180 / math.Pi),
		})
	}
	return all
}
