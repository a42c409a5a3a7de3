package audit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
)

// describeSphere takes a layer's inputs x, and the features that its network makes of them.
func describeSphere(layer models.Layer, x, features dense.Matrix) Sphere {
	on := layer.Sphere
	switch {
	case on == nil:
		on = models.SphereAround(features)
	case !on.Normalises():
		features = layer.Projection.Apply(x)
	}
	return measureSphere(on, features)
}

// measureSphere takes what a normalisation gives, or what any other map is given.
func measureSphere(on *models.Sphere, x dense.Matrix) Sphere {
	s := Sphere{Map: on.Map, Radius: finite(on.Radius)}
	lengths := x.ColumnSquares()
	for r, square := range lengths {
		lengths[r] = math.Sqrt(square)
		if !on.Normalises() {
			lengths[r] /= on.Radius
		}
	}
	mean, deviation := stat.PopMeanStdDev(lengths, nil)
	s.Length = finite(mean)
	s.Deviation = finite(deviation)
	s.Reason = s.explain(x.Rows)
	return s
}

func (s Sphere) explain(inputs int) string {
	switch s.Map {
	case models.LayerNorm:
		return fmt.Sprintf("LayerNorm centres each row and scales it to the length √%d, so the inputs lie on a sphere%s.",
			inputs, s.nearness())
	case models.RMSNorm:
		return fmt.Sprintf("RMSNorm scales each row to the length √%d, so the inputs lie on a sphere%s.", inputs, s.nearness())
	case models.Normalise:
		return fmt.Sprintf("The network divides each row by its length, so the inputs lie on a sphere%s.", s.nearness())
	case models.Rescale:
		return fmt.Sprintf("The inputs all have one length, so they lie on a sphere%s.", s.nearness())
	}
	const lifted = "Nothing normalises the inputs, whose lengths vary by %.0f%%. So they are lifted onto a sphere of radius %g " +
		"by one more coordinate, which no unit reads."
	return fmt.Sprintf(lifted, 100*s.Deviation/max(s.Length, math.SmallestNonzeroFloat64), s.Radius)
}

// nearness says by how much the lengths miss the radius, as a root mean square. A normalisation's ε leaves them a little short.
func (s Sphere) nearness() string {
	const rounding = 1e-6
	miss := math.Hypot(1-s.Length, s.Deviation)
	if miss < rounding {
		return ", up to rounding"
	}
	decimals := max(0, int(math.Ceil(-math.Log10(100*miss))))
	return fmt.Sprintf(", to within about %.*f%% of its radius", decimals, 100*miss)
}
