package models

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// Sphere maps features onto the unit sphere, where every ridge unit is radial. A network's own normalisation is such a map.
// A nil Sphere leaves them as they are.
type Sphere struct {
	Map SphereMap `json:"map"`
	// Radius divides the features. Under a normalisation it is only their typical length.
	Radius float64 `json:"radius"`
	// Clamp divides features that are longer than Radius by their own length, which
	// draws the row in to the sphere. Gaussians that stand in for sigmoids need it: beyond the sphere they soar.
	Clamp bool `json:"clamp,omitempty"`
	// Epsilon keeps a normalisation from dividing by zero.
	Epsilon float64 `json:"epsilon,omitempty"`
}

// SphereMap is a way onto the sphere.
type SphereMap string

// The ways onto the sphere.
const (
	// Lift gives y = x/Radius and one more coordinate, √(1 − |y|²), or 0 beyond the radius.
	Lift SphereMap = "lift"
	// Rescale gives x/Radius, for features that all have that length.
	Rescale SphereMap = "rescale"
	// Normalise gives x/max(|x|, Epsilon), and leaves 0 as it is.
	Normalise SphereMap = "normalise"
	// RMSNorm gives x/√(|x|² + Epsilon). For d features, that is
	// PyTorch's RMSNorm before its gain and over √d, with d times its eps as Epsilon.
	RMSNorm SphereMap = "rms-norm"
	// LayerNorm takes each row's own mean off its features, and then is RMSNorm.
	LayerNorm SphereMap = "layer-norm"
)

// Normalises reports whether the map divides each row by its own length, so that every row has a place on the sphere.
func (s *Sphere) Normalises() bool {
	return s != nil && (s.Map == Normalise || s.Map == RMSNorm || s.Map == LayerNorm)
}

// Width returns the number of coordinates that so many features get.
func (s *Sphere) Width(features int) int {
	if s != nil && s.Map == Lift {
		return features + 1
	}
	return features
}

// Apply maps each column of x.
func (s *Sphere) Apply(x dense.Matrix) dense.Matrix {
	if s == nil {
		return x
	}
	y := dense.New(s.Width(x.Rows), x.Cols)
	if s.Map == LayerNorm {
		y.Copy(x)
		y.CentreColumns()
		x = y
	}
	divisors := make([]float64, x.Cols)
	for r, square := range x.ColumnSquares() {
		divisors[r] = s.divisor(square)
		if s.Map == Lift {
			y.Set(x.Rows, r, math.Sqrt(max(1-square/(s.Radius*s.Radius), 0)))
		}
	}
	for j := range x.Rows {
		floats.DivTo(y.Row(j), x.Row(j), divisors)
	}
	return y
}

// divisor returns the number by which features of this squared length are divided.
func (s *Sphere) divisor(square float64) float64 {
	switch {
	case s.Map == Normalise && square > 0:
		return max(math.Sqrt(square), s.Epsilon)
	case s.Normalises() && square > 0:
		return math.Sqrt(square + s.Epsilon)
	case s.Clamp && square > s.Radius*s.Radius:
		return math.Sqrt(square)
	}
	return s.Radius
}

// excludes reports whether features of this squared length have no place on the sphere.
func (s *Sphere) excludes(square float64) bool {
	if s == nil || s.Normalises() {
		return false
	}
	length := math.Sqrt(square) / s.Radius
	tooLong := length > 1+sphereSlack
	tooShort := s.Map == Rescale && length < 1-sphereSlack
	return tooLong || tooShort
}

const (
	// sphereSlack allows for lengths that were rounded when they were saved.
	sphereSlack = 1e-3
	// rescaleDigits gives the radius of a rescaling well within that slack.
	rescaleDigits = 5

	// A lift's radius is liftMargin times the longest row, which leaves room for new rows.
	// It has so few digits that it does not tell that row's length.
	liftMargin = 1.15
	liftDigits = 2
	// leastRadius is for rows that are all zero.
	leastRadius = 1e-9
)

// SphereAround returns the map for the columns of x: a rescaling if they all
// have one length, else a lift with a round radius that leaves room for new rows.
func SphereAround(x dense.Matrix) *Sphere {
	squares := x.ColumnSquares()
	shortest := math.Sqrt(floats.Min(squares))
	longest := math.Sqrt(floats.Max(squares))
	// With one feature, or with few rows, equal lengths say nothing of new rows.
	enoughEvidence := x.Rows > 1 && x.Cols > 2*x.Rows
	if enoughEvidence && shortest > (1-sphereSlack)*longest {
		return &Sphere{Map: Rescale, Radius: roundDigits((shortest+longest)/2, rescaleDigits)}
	}
	return &Sphere{Map: Lift, Radius: roundDigits(max(liftMargin*longest, leastRadius), liftDigits)}
}

// roundDigits rounds to so many significant decimal digits.
func roundDigits(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return rounded
}
