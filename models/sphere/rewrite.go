package sphere

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/match"
	"basislab/models/unit"
)

// rewriter replaces the units of one network, whose inputs are on the sphere.
type rewriter struct {
	*conversion
	network models.Network
	// x holds the rows, on the sphere. It may have none.
	x     dense.Matrix
	names unitNames
	// units lists those to replace, and kept those that stay as they are.
	units, kept []int

	ridges match.Units
	// matches has an entry for each of the ridges, if the form has Gaussians.
	matches []match.Match
}

// partition keeps the units that are of the wanted family already. Linear units
// are kept too where they only carry a layer's inputs past it, as a skip connection does.
func (r *rewriter) partition(keepsLinear bool) {
	for k := range r.network.Units() {
		b, _ := r.network.Unit(k)
		if r.form.Rewrites(b.Kind) || b.Kind == unit.Linear && !keepsLinear {
			r.units = append(r.units, k)
		} else {
			r.kept = append(r.kept, k)
		}
	}
}

// replaceUnits returns a replacement for each of the units.
func (r *rewriter) replaceUnits(ctx context.Context) ([]replacement, error) {
	r.ridges = match.UnitsOf(r.network, 1)
	if err := r.matchGaussians(ctx); err != nil {
		return nil, err
	}
	replacements := make([]replacement, len(r.units))
	errs := make([]error, len(r.units))
	parallel.Each(ctx, len(r.units), func(i int) {
		if ctx.Err() == nil {
			replacements[i], errs[i] = r.form.replace(r, r.units[i])
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	atOrigin := r.network.Values(dense.New(r.network.Inputs, 1)).Data
	refused := refusals{}
	for i, k := range r.units {
		if errors.Is(errs[i], ErrNoCentre) {
			replacements[i] = replacement{constant: atOrigin[k]}
		} else if errs[i] != nil {
			refused.add(r.names.numbers[k], errs[i])
		}
	}
	if len(refused) > 0 {
		return nil, refused.asError(r.form.Name, r.names.layer)
	}
	return replacements, nil
}

// mostExponent keeps a Gaussian well within the range of exp where the rows lie, and its height too.
const mostExponent = 100

func (r *rewriter) matchGaussians(ctx context.Context) error {
	if r.form.Gaussians == 0 {
		return nil
	}
	matcher := r.Matcher(&r.form)
	matcher.MostExponent = mostExponent
	r.matches = make([]match.Match, len(r.ridges.List))
	if r.x.Cols > 0 {
		return r.ridges.Scan(ctx, r.x, func(k int, rows match.Rows) { r.matches[k] = matcher.Match(rows) })
	}
	matcher.WholeSphere = true
	parallel.Each(ctx, len(r.matches), func(k int) { r.matches[k] = matcher.Match(r.ridges.List[k].OnSphere()) })
	return ctx.Err()
}

// assemble returns the network of the replacements and the kept units.
func (r *rewriter) assemble(replacements []replacement) models.Network {
	var parts []models.Network
	for i, k := range r.units {
		parts = append(parts, replacements[i].asNetwork(r.network.Inputs, r.network.Weights.Col(k)))
	}
	parts = append(parts, r.network.Select(r.kept)) // This part has the bias.
	return models.Blend(parts, slices.Repeat([]float64{1}, len(parts)))
}

// outputBound is the largest, over the outputs, of Σ |output weight|·bound.
func (r *rewriter) outputBound(replacements []replacement) float64 {
	bounds := make([]float64, r.network.Outputs())
	for i, k := range r.units {
		for o := range bounds {
			bounds[o] += math.Abs(r.network.Weights.At(o, k)) * replacements[i].bound
		}
	}
	return floats.Max(bounds)
}
