package sphere

import (
	"slices"

	"basislab/internal/message"
	"basislab/models/unit"
)

// Form is something that a network can be converted to.
type Form struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Tolerance is the default, or 0 for an exact form.
	Tolerance float64 `json:"tolerance,omitempty"`

	// family is that of the units which it rewrites. Those of the other family stay as they are.
	family string
	// clamps marks a form that holds on the sphere alone, so that rows beyond it must be drawn in.
	clamps  bool
	replace replacer
}

// Forms lists the conversions.
var Forms = []*Form{
	{
		Name:    "radial",
		Summary: "Each sigmoid as a radial unit, exactly.",
		family:  unit.SigmoidFamily,
		replace: toRadial,
	},
	{
		Name:      "gaussian",
		Summary:   "One Gaussian for each sigmoid.",
		Tolerance: Close,
		family:    unit.SigmoidFamily,
		clamps:    true,
		replace:   toGaussians(1),
	},
	{
		Name:      "multiscale",
		Summary:   "For each sigmoid, the fewest Gaussians that meet the tolerance.",
		Tolerance: 0.02,
		family:    unit.SigmoidFamily,
		clamps:    true,
		replace:   toGaussians(MaxGaussians),
	},
	{
		Name:    "dummy",
		Summary: "Each sigmoid as a radial unit with a dummy input, exactly, where that exists.",
		family:  unit.SigmoidFamily,
		replace: toDummy,
	},
	{
		Name:      "mlp",
		Summary:   "Each spherical Gaussian as a sigmoid, to the tolerance.",
		Tolerance: 1e-7,
		family:    unit.GaussianFamily,
		replace:   toSigmoid,
	},
}

// The range of tolerances that a user may ask for.
const (
	leastTolerance   = 1e-10
	largestTolerance = 0.5
)

// Conversion says what to convert a network to.
type Conversion struct {
	To string `json:"to" doc:"radial, gaussian, multiscale, dummy or mlp."`
	// Tolerance is a share of each unit's standard deviation (gaussian, multiscale) or height (mlp).
	Tolerance   float64 `json:"tolerance,omitempty" doc:"A share of each unit's standard deviation (gaussian 0.1, multiscale 0.02) or height (mlp 1e-7)."`
	WholeSphere bool    `json:"whole_sphere,omitempty" doc:"Match Gaussians on the whole sphere, not where the rows lie: a tighter bound, and a looser fit."`
	FineTune    bool    `json:"fine_tune,omitempty" doc:"Then train all weights towards the original network's answers."`
}

// Form checks the conversion and returns its form.
func (c Conversion) Form() (*Form, error) {
	at := slices.IndexFunc(Forms, func(f *Form) bool { return f.Name == c.To })
	if at < 0 {
		const text = "a network converts to radial, gaussian, multiscale, dummy or mlp, not %s"
		return nil, message.Errorf(text, message.Quote(c.To))
	}
	inRange := c.Tolerance >= leastTolerance && c.Tolerance <= largestTolerance
	if c.Tolerance != 0 && !inRange {
		return nil, message.Errorf("the tolerance must be from %v to %v, not %v", leastTolerance, largestTolerance, c.Tolerance)
	}
	return Forms[at], nil
}
