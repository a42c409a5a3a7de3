package sphere

import (
	"slices"

	"basislab/internal/message"
)

// Form is something that a network can be converted to.
type Form struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Tolerance is the default, or 0 for an exact form.
	Tolerance float64 `json:"tolerance,omitempty"`

	// takes is the family of units that it rewrites; the other stays as it is.
	takes string
	// clamps marks a form that holds on the sphere alone, so that rows beyond it must be drawn in.
	clamps  bool
	convert func(c *converter, k int) (piece, error)
}

// Forms lists the conversions.
var Forms = []*Form{
	{Name: "radial", Summary: "Each sigmoid as a radial unit, exactly.", takes: "sigmoid", convert: toRadial},
	{Name: "gaussian", Summary: "One Gaussian for each sigmoid.", Tolerance: Close, takes: "sigmoid", clamps: true, convert: toGaussians(1)},
	{
		Name: "multiscale", Summary: "For each sigmoid, the fewest Gaussians that meet the tolerance.",
		Tolerance: 0.02, takes: "sigmoid", clamps: true, convert: toGaussians(MaxGaussians),
	},
	{
		Name: "dummy", Summary: "Each sigmoid as a radial unit with a dummy input, exactly, where that exists.",
		takes: "sigmoid", convert: toDummy,
	},
	{Name: "mlp", Summary: "Each spherical Gaussian as a sigmoid, to the tolerance.", Tolerance: 1e-7, takes: "gaussian", convert: toSigmoid},
}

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
	switch {
	case at < 0:
		return nil, message.Errorf("a network converts to radial, gaussian, multiscale, dummy or mlp, not %s", message.Quote(c.To))
	case c.Tolerance != 0 && !(c.Tolerance >= 1e-10 && c.Tolerance <= 0.5):
		return nil, message.Errorf("the tolerance must be from 1e-10 to 0.5, not %v", c.Tolerance)
	}
	return Forms[at], nil
}
