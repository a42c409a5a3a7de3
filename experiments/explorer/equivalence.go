package explorer

import (
	"math"
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/internal/message"
	"basislab/models/sphere"
	"basislab/models/table/limits"
)

// Equivalence is one sigmoid unit in its radial form.
type Equivalence struct {
	Centre      []Float `json:"centre"`
	Lambda      Float   `json:"lambda"`
	LogC        Float   `json:"log_c"`
	Gap         Float   `json:"gap" doc:"The most by which its profile exceeds the Gaussian's, over all r."`
	GapAt       Float   `json:"gap_at" doc:"The r at which it does."`
	GapOnSphere Float   `json:"gap_on_sphere"`
	MirrorLogC  Float   `json:"mirror_log_c" doc:"ln C of 1 − σ, whose centre is the opposite point."`
	Dummy       []Float `json:"dummy,omitempty" doc:"The two weights v of a dummy input, if one exists."`
}

// NewEquivalence takes w as numbers separated by commas, and θ.
func NewEquivalence(w, theta string) (*Equivalence, error) {
	unit, err := parseUnit(w, theta)
	if err != nil {
		return nil, err
	}
	radial, err := unit.Radial()
	if err != nil {
		return nil, message.Errorf("%v", err)
	}
	e := &Equivalence{
		Centre:      experiments.Cast[Float](radial.Centre),
		Lambda:      Float(radial.Lambda),
		LogC:        Float(radial.LogC),
		Gap:         Float(sphere.Gap(radial.LogC)),
		GapAt:       Float(sphere.WidestAt(radial.LogC)),
		GapOnSphere: Float(sphere.GapOnSphere(radial.LogC, unit.Norm())),
		MirrorLogC:  Float(unit.Theta - unit.Norm()),
	}
	if _, v, ok := unit.Dummy(); ok {
		e.Dummy = experiments.Cast[Float](v[:])
	}
	return e, nil
}

// largestNumber leaves room to square and sum the weights.
const largestNumber = 1e100

func parseUnit(w, theta string) (sphere.Ridge, error) {
	oneTheta := !strings.Contains(theta, ",")
	var numbers []float64
	for text := range strings.SplitSeq(w+","+theta, ",") {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		inRange := math.Abs(value) <= largestNumber
		if err != nil || !inRange || !oneTheta {
			return sphere.Ridge{}, message.Errorf("w is numbers separated by commas and theta is one number, "+
				"each at most 1e100 in size; %s is not", message.Quote(text))
		}
		numbers = append(numbers, value)
		if len(numbers) > limits.MaxColumns+1 {
			return sphere.Ridge{}, message.Errorf("w has more than %d numbers", limits.MaxColumns)
		}
	}
	last := len(numbers) - 1
	return sphere.Ridge{W: numbers[:last], Theta: numbers[last]}, nil
}
