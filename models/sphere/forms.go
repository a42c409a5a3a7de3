package sphere

import (
	"cmp"
	"slices"

	"basislab/internal/message"
	"basislab/models/match"
	"basislab/models/unit"
)

// Form is something that a network can be converted to.
type Form struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Tolerance is the default, or 0 for an exact form.
	Tolerance float64 `json:"tolerance,omitempty"`

	// Gaussians is the most that it fits to a ridge unit, and 0 for a form that fits none.
	Gaussians int `json:"-"`

	// families are those of the units that it rewrites, and rewrites names such a unit. Others stay as they are.
	families []string
	rewrites string
	replace  replacer
}

var ridgeFamilies = []string{unit.SigmoidFamily, unit.RidgeFamily}

const anyRidge = "sigmoid unit, nor any like the ReLU"

// Forms lists the conversions.
var Forms = []*Form{
	{
		Name:     "radial",
		Summary:  "Each unit as a radial one, exactly.",
		families: ridgeFamilies, rewrites: anyRidge, replace: toRadial,
	},
	{
		Name:      "gaussian",
		Summary:   "A constant and one Gaussian for each unit.",
		Tolerance: match.Close,
		Gaussians: 1,
		families:  ridgeFamilies, rewrites: anyRidge, replace: toGaussians,
	},
	{
		Name:      "multiscale",
		Summary:   "For each unit, the fewest Gaussians that meet the tolerance.",
		Tolerance: 0.02,
		Gaussians: match.MostGaussians,
		families:  ridgeFamilies, rewrites: anyRidge, replace: toGaussians,
	},
	{
		Name:     "dummy",
		Summary:  "Each sigmoid as a radial unit with a dummy input, exactly, where that exists.",
		families: []string{unit.SigmoidFamily}, rewrites: "sigmoid unit", replace: toDummy,
	},
	{
		Name:      "mlp",
		Summary:   "Each spherical Gaussian as a sigmoid, to the tolerance.",
		Tolerance: 1e-7,
		families:  []string{unit.GaussianFamily}, rewrites: "Gaussian unit", replace: toSigmoid,
	},
}

// Rewrites reports whether the form replaces units of a kind.
func (f *Form) Rewrites(kind unit.Kind) bool { return slices.Contains(f.families, kind.Family()) }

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
	Layer       *int    `json:"layer,omitempty" doc:"The one hidden layer to convert, from 0. By default, all."`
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

// Matcher fits the Gaussians of a conversion.
type Matcher struct {
	match.Search
	Tolerance   float64
	WholeSphere bool
}

// Matcher returns that of the conversion's form.
func (c Conversion) Matcher(form *Form) Matcher {
	return Matcher{
		Search:      match.Search{Most: form.Gaussians},
		Tolerance:   cmp.Or(c.Tolerance, form.Tolerance),
		WholeSphere: c.WholeSphere,
	}
}

// Match takes the fewest Gaussians that meet the tolerance on the rows or, failing that, the best of all.
func (m Matcher) Match(rows match.Rows) match.Match {
	moments := rows.Moments()
	points := rows.PointsForNewRows
	if m.WholeSphere {
		points = rows.OnSphere().Points
	} else if moments.IsConstant() {
		return match.Match{Sum: match.Sum{Constant: moments.Constant().Intercept}}
	}
	matches := rows.Judge(m.Sums(points()), moments, m.Tolerance)
	return matches[len(matches)-1]
}
