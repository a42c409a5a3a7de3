package sphere

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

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
	form    *Form
	network models.Network
	// numbers holds the number by which a message names each unit.
	numbers   []int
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
	rewritten, kept := c.partition()
	pieces, err := c.rewrite(ctx, rewritten)
	if err != nil {
		return nil, err
	}

	out := &Converted{Model: placed}
	placed.Recipe = c.form.Name
	placed.Network, out.Bound = c.assemble(rewritten, pieces, kept)
	out.Missed, out.Notes = c.report(rewritten, pieces)
	if slices.ContainsFunc(placed.Network.Params(), func(v float64) bool { return !(math.Abs(v) < largestWeight) }) {
		return nil, message.Errorf("the converted weights overflow; give a table, so that units are matched only where its rows lie")
	}
	return out, nil
}

// Check returns the error that [Convert] would give for a unit that the form cannot express. It fits no Gaussians.
func Check(ctx context.Context, m *models.Model, to Conversion, numbers []int) error {
	c, _, err := newConverter(m, dense.New(len(m.Inputs), 0), to, numbers)
	if err != nil {
		return err
	}
	if c.form.clamps { // Gaussians stand in for any sigmoid, as the radial form does
		quick := *c.form
		quick.convert = toRadial
		c.form = &quick
	}
	rewritten, _ := c.partition()
	_, err = c.rewrite(ctx, rewritten)
	return err
}

// newConverter also returns the model with its inputs on the sphere.
func newConverter(m *models.Model, raw dense.Matrix, to Conversion, numbers []int) (*converter, *models.Model, error) {
	form, err := to.Form()
	if err != nil {
		return nil, nil, err
	}
	for _, b := range m.Network.Blocks {
		if b.Kind.Family() == "other" && b.Kind != unit.Linear {
			units := message.Count(b.Units, b.Kind.Label())
			return nil, nil, message.Errorf("conversions are between sigmoids and Gaussians, and this network has %s", units)
		}
	}
	placed := Place(m, Around(m, raw))
	if form.clamps && placed.Sphere.Map != models.Normalise {
		placed.Sphere = &models.Sphere{Map: placed.Sphere.Map, Radius: placed.Sphere.Radius, Clamp: true}
	}
	c := &converter{
		form: form, network: placed.Network, numbers: numbers, x: placed.Features(raw),
		placement: OnNewRows, tolerance: cmp.Or(to.Tolerance, form.Tolerance),
	}
	if to.WholeSphere {
		c.placement = OnWholeSphere
	}
	return c, placed, nil
}

// partition lists the units to rewrite, and those that are of the wanted family already.
func (c *converter) partition() (rewritten, kept []int) {
	for k := range c.network.Units() {
		b, _ := c.network.Unit(k)
		if family := b.Kind.Family(); family == c.form.takes || family == "other" {
			rewritten = append(rewritten, k)
		} else {
			kept = append(kept, k)
		}
	}
	return rewritten, kept
}

// rewrite returns a piece for each of the units. That of a constant unit has no block.
func (c *converter) rewrite(ctx context.Context, units []int) ([]piece, error) {
	if len(units) == 0 {
		kind := unit.KindNamed(c.form.takes).Label()
		return nil, message.Errorf("the network has no %s unit, so there is nothing to convert to %s", kind, c.form.Name)
	}
	pieces := make([]piece, len(units))
	faults := make([]error, len(units))
	parallel.Each(ctx, len(units), func(i int) {
		if ctx.Err() == nil {
			pieces[i], faults[i] = c.form.convert(c, units[i])
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	atOrigin := c.network.Values(dense.New(c.network.Inputs, 1)).Data
	refused := map[string][]int{}
	for i, fault := range faults {
		if errors.Is(fault, ErrNoCentre) {
			pieces[i] = piece{constant: atOrigin[units[i]]}
		} else if fault != nil {
			refused[fault.Error()] = append(refused[fault.Error()], c.numbers[units[i]])
		}
	}
	if len(refused) > 0 {
		return nil, refusal(c.form, refused)
	}
	return pieces, nil
}

func refusal(form *Form, refused map[string][]int) error {
	var parts []string
	for reason, numbers := range refused {
		slices.Sort(numbers)
		parts = append(parts, "unit "+listNumbers(numbers)+": "+reason)
	}
	slices.Sort(parts)
	return message.Errorf("the %s form cannot express %s", form.Name, strings.Join(parts, "; "))
}

func listNumbers(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = fmt.Sprint(number)
	}
	return strings.Join(texts, ", ")
}

// assemble returns the network of the pieces and the kept units, with the bound on its change.
func (c *converter) assemble(units []int, pieces []piece, kept []int) (n models.Network, bound float64) {
	var parts []models.Network
	bounds := make([]float64, c.network.Outputs())
	for i, p := range pieces {
		weights := c.network.Weights.Col(units[i])
		parts = append(parts, p.weighted(c.network.Inputs, weights))
		for o, weight := range weights {
			bounds[o] += math.Abs(weight) * p.bound
		}
	}
	parts = append(parts, c.network.Select(kept))
	return models.Blend(parts, slices.Repeat([]float64{1}, len(parts))), floats.Max(bounds)
}

// report lists the units that miss the tolerance, and tells of them and of the constant ones.
func (c *converter) report(units []int, pieces []piece) (missed []int, notes []message.Note) {
	missed = []int{}
	misses := map[int]float64{}
	for i, p := range pieces {
		number := c.numbers[units[i]]
		if p.block.Units == 0 {
			notes = append(notes, message.Notef("Unit %d is constant and has no centre, so it joined the bias.", number))
		}
		if !(p.miss <= c.tolerance) {
			missed = append(missed, number)
			misses[number] = p.miss
		}
	}
	if len(missed) == 0 {
		return missed, notes
	}
	slices.Sort(missed)
	var named []string
	for _, number := range missed {
		named = append(named, fmt.Sprintf("unit %d (%.3g%%)", number, 100*misses[number]))
	}
	where := "on the table's rows"
	if c.x.Cols == 0 {
		where = "on the whole sphere"
	}
	const text = "The Gaussians miss the tolerance of %.3g%% for the original's %s. " +
		"Each error is %s, over the unit's standard deviation."
	return missed, append(notes, message.Notef(text, 100*c.tolerance, strings.Join(named, ", "), where))
}
