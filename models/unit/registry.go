package unit

import "slices"

// Kinds lists every kind that a model file may name.
var Kinds = withActivated([]Kind{
	Sigmoid,
	Gaussian,
	Linear,
	RadialSigmoid,
	DummySigmoid,
	SphericalGaussian,
	Multiscale,
	Exponential,
	Sine,
	ConstrainedSigmoid,
	SquareSigmoid,
	QuadraticSigmoid,
	Curve,
	RoundGaussian,
	EqualGaussian,
	UnitGaussian,
	MetricGaussian,
	RotatedGaussian,
	ThinPlate,
	FreeScales,
	CommonScales,
	RatioScales,
	Parzen,
	Neighbour,
	GatedGaussian,
})

// withActivated adds the kinds of each activation that are not yet listed.
func withActivated(kinds []Kind) []Kind {
	for _, activation := range Activations {
		for _, kind := range activation.Kinds() {
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// KindNamed returns the kind of a name, or nil.
func KindNamed(name string) Kind {
	for _, kind := range Kinds {
		if kind.Name() == name {
			return kind
		}
	}
	return nil
}
