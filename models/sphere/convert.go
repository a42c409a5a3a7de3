package sphere

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// Converted is a new model, and how far it can be from the old.
type Converted struct {
	Model *models.Model
	// Bound is the most by which any output differs, anywhere on the sphere, in standardised units.
	Bound float64
	// Missed lists, ascending, the numbers of the units whose error exceeds the tolerance. It is never nil.
	Missed []int
	Notes  []message.Note
}

// converter rewrites the units of one network, whose inputs are on the sphere.
type converter struct {
	form    Form
	network models.Network
	// rewritten lists the units to replace, and kept those that are of the wanted family already.
	rewritten, kept []int
	// numbers holds the number by which a message names each unit.
	numbers []int
	// x holds the rows, on the sphere. It may have none.
	x         dense.Matrix
	placement Placement
	tolerance float64
}

// largestWeight leaves room to sum a network's terms without overflow.
const largestWeight = 1e300

// Convert rewrites a model's units. Gaussians are matched to rows like those of
// raw, and their errors measured on all of those. With no rows, the whole sphere serves for both.
// A unit that cannot be rewritten is named, by the number that numbers gives
// it, in a [message.InputError].
func Convert(ctx context.Context, m *models.Model, raw dense.Matrix, to Conversion, numbers []int) (*Converted, error) {
	c, placed, err := newConverter(m, raw, to, numbers)
	if err != nil {
		return nil, err
	}
	replacements, err := c.replaceUnits(ctx)
	if err != nil {
		return nil, err
	}
	placed.Recipe = c.form.Name
	placed.Network = c.assemble(replacements)
	overflows := func(weight float64) bool { return !(math.Abs(weight) < largestWeight) }
	if slices.ContainsFunc(placed.Network.Params(), overflows) {
		const text = "the converted weights overflow; give a table, so that units are matched only where its rows lie"
		return nil, message.Errorf(text)
	}
	missed, notes := c.report(replacements)
	return &Converted{Model: placed, Bound: c.outputBound(replacements), Missed: missed, Notes: notes}, nil
}

// Check returns the error that [Convert] would give for a unit that the form cannot express. It fits no Gaussians.
func Check(ctx context.Context, m *models.Model, to Conversion, numbers []int) error {
	c, _, err := newConverter(m, dense.New(len(m.Inputs), 0), to, numbers)
	if err != nil {
		return err
	}
	if c.form.clamps { // Gaussians stand in for any sigmoid, as the radial form does at no cost.
		c.form.replace = toRadial
	}
	_, err = c.replaceUnits(ctx)
	return err
}

// newConverter also returns a copy of the model with its inputs on the sphere.
func newConverter(m *models.Model, raw dense.Matrix, to Conversion, numbers []int) (*converter, *models.Model, error) {
	form, err := to.Form()
	if err != nil {
		return nil, nil, err
	}
	if err := checkFamilies(m.Network); err != nil {
		return nil, nil, err
	}
	placed := Place(m, Around(m, raw))
	if form.clamps && placed.Sphere.Map != models.Normalise {
		placed.Sphere = &models.Sphere{Map: placed.Sphere.Map, Radius: placed.Sphere.Radius, Clamp: true}
	}
	c := &converter{
		form:      *form,
		network:   placed.Network,
		numbers:   numbers,
		x:         placed.Features(raw),
		placement: OnNewRows,
		tolerance: cmp.Or(to.Tolerance, form.Tolerance),
	}
	if to.WholeSphere {
		c.placement = OnWholeSphere
	}
	c.partition()
	if len(c.rewritten) == 0 {
		label := unit.KindNamed(form.family).Label() // A family has the name of its plainest kind.
		return nil, nil, message.Errorf("the network has no %s unit, so there is nothing to convert to %s", label, form.Name)
	}
	return c, placed, nil
}

// checkFamilies refuses a network with units that are neither sigmoids nor Gaussians. A linear
// unit may be a small part of a network of those, so it is refused later, by its number.
func checkFamilies(n models.Network) error {
	for _, b := range n.Blocks {
		if b.Kind.Family() == unit.OtherFamily && b.Kind != unit.Linear {
			units := message.Count(b.Units, b.Kind.Label())
			return message.Errorf("conversions are between sigmoids and Gaussians, and this network has %s", units)
		}
	}
	return nil
}

func (c *converter) partition() {
	for k := range c.network.Units() {
		b, _ := c.network.Unit(k)
		switch b.Kind.Family() {
		case c.form.family, unit.OtherFamily:
			c.rewritten = append(c.rewritten, k)
		default:
			c.kept = append(c.kept, k)
		}
	}
}

// replaceUnits returns a replacement for each of the rewritten units.
func (c *converter) replaceUnits(ctx context.Context) ([]replacement, error) {
	replacements := make([]replacement, len(c.rewritten))
	errs := make([]error, len(c.rewritten))
	parallel.Each(ctx, len(c.rewritten), func(i int) {
		if ctx.Err() == nil {
			replacements[i], errs[i] = c.form.replace(c, c.rewritten[i])
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	atOrigin := c.network.Values(dense.New(c.network.Inputs, 1)).Data
	refused := refusals{}
	for i, k := range c.rewritten {
		if errors.Is(errs[i], ErrNoCentre) {
			replacements[i] = replacement{constant: atOrigin[k]}
		} else if errs[i] != nil {
			refused.add(c.numbers[k], errs[i])
		}
	}
	if len(refused) > 0 {
		return nil, refused.asError(c.form.Name)
	}
	return replacements, nil
}

// assemble returns the network of the replacements and the kept units.
func (c *converter) assemble(replacements []replacement) models.Network {
	var parts []models.Network
	for i, k := range c.rewritten {
		parts = append(parts, replacements[i].asNetwork(c.network.Inputs, c.network.Weights.Col(k)))
	}
	parts = append(parts, c.network.Select(c.kept)) // This part has the bias.
	return models.Blend(parts, slices.Repeat([]float64{1}, len(parts)))
}

// outputBound is the largest, over the outputs, of Σ |output weight|·bound.
func (c *converter) outputBound(replacements []replacement) float64 {
	bounds := make([]float64, c.network.Outputs())
	for i, k := range c.rewritten {
		for o := range bounds {
			bounds[o] += math.Abs(c.network.Weights.At(o, k)) * replacements[i].bound
		}
	}
	return floats.Max(bounds)
}
