package unit

// Kinds lists every kind that a model file may name.
var Kinds = []Kind{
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
