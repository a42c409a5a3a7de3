package sphere

import (
	"context"
	"math"
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// Converted is a new model, and how far it can be from the old.
type Converted struct {
	Model *models.Model
	// Bound is the most by which any output differs, anywhere on the sphere, in standardised units.
	// It is NaN if a deep model has changed at all, since no useful bound passes through its later layers.
	Bound float64
	// Missed lists, ascending, the numbers of the units whose error exceeds the tolerance. It is never nil.
	Missed []int
	Notes  []message.Note
}

// Convert rewrites a model's units, a layer at a time. Gaussians are matched to rows like those of
// raw, and their errors measured on all of those. With no rows, the whole sphere serves for both.
//
// A unit that cannot be rewritten is named in a [message.InputError]. numbers gives the number of each unit of a
// shallow model. Messages name those of a deep one by layer and index, and Missed counts through its hidden layers from 1.
func Convert(ctx context.Context, m *models.Model, raw dense.Matrix, to Conversion, numbers []int) (*Converted, error) {
	form, err := to.Form()
	if err != nil {
		return nil, err
	}
	return (&conversion{Conversion: to, form: *form, original: m, numbers: numbers}).run(ctx, raw)
}

// Check returns the error that [Convert] would give for a unit that the form cannot express. It fits no Gaussians.
func Check(ctx context.Context, m *models.Model, to Conversion, numbers []int) error {
	form, err := to.Form()
	if err != nil {
		return err
	}
	c := &conversion{Conversion: to, form: *form, original: m, numbers: numbers}
	if form.Gaussians > 0 { // They stand in for any ridge unit, as the radial form does at no cost.
		c.form.Gaussians = 0
		c.form.replace = toRadial
	}
	_, err = c.run(ctx, dense.New(len(m.Inputs), 0))
	return err
}

// conversion takes a model through its layers.
type conversion struct {
	Conversion
	form     Form
	original *models.Model
	numbers  []int

	result Converted
	// rewritten counts the units so far.
	rewritten int
}

func (c *conversion) run(ctx context.Context, raw dense.Matrix) (*Converted, error) {
	m := c.original
	hidden := m.HiddenLayers()
	if m.IsShallow() {
		hidden = []int{0}
	}
	if err := CheckLayer(c.Layer, len(hidden)); err != nil {
		return nil, err
	}
	if c.FineTune && !m.IsShallow() {
		return nil, message.Errorf("only a network with one plain hidden layer can be fine-tuned")
	}
	raw = c.rowsFor(raw)
	x := m.Inputs.Features(raw)
	layers := m.Layers()
	c.result.Missed = []int{}
	for place := range layers {
		number := slices.Index(hidden, place)
		if number >= 0 && (c.Layer == nil || *c.Layer == number) {
			var err error
			layers[place], err = c.convertLayer(ctx, layers[place], number, c.sphereFor(layers[place], raw, x), x)
			if err != nil {
				return nil, err
			}
		}
		if place < len(layers)-1 { // The next layer is matched to what it will really get.
			x = layers[place].Apply(x)
		}
	}
	if c.rewritten == 0 {
		return nil, message.Errorf("the network has no %s, so there is nothing to convert to %s", c.form.rewrites, c.form.Name)
	}
	c.result.Model = m.WithLayers(layers)
	c.result.Model.Recipe = c.form.Name
	return &c.result, nil
}

// CheckLayer refuses the number of a hidden layer that a network lacks. Nil stands for all of them.
func CheckLayer(layer *int, hidden int) error {
	if layer != nil && (*layer < 0 || *layer >= hidden) {
		return message.Errorf("there is no layer %d: the network has %s, and they count from 0",
			*layer, message.Count(hidden, "hidden layer"))
	}
	return nil
}

// assumedRows is how many stand in for a table, for a deep model. Nothing else says where its inner layers' inputs lie.
const assumedRows = 2000

// rowsFor returns the rows to which the model's units are matched.
func (c *conversion) rowsFor(raw dense.Matrix) dense.Matrix {
	m := c.original
	if m.IsShallow() {
		return raw
	}
	if raw.Cols > 0 {
		return raw.PickCols(dense.Spaced(raw.Cols, MostRows(m.Layers())))
	}
	if c.form.Gaussians > 0 {
		const text = "With no table, the Gaussians are matched to assumed rows, whose inputs are independent."
		c.result.Notes = append(c.result.Notes, message.Notef(text))
	}
	return m.Inputs.SyntheticRows(assumedRows)
}

// MostRows is how many rows can pass through a deep model's layers all at once.
func MostRows(layers []models.Layer) int {
	const mostCells = 25_000_000 // 200 MB
	widest := 1
	for _, layer := range layers {
		widest = max(widest, layer.Network.Inputs, layer.Network.Outputs())
	}
	return mostCells / widest
}

func (c *conversion) sphereFor(layer models.Layer, raw, x dense.Matrix) *models.Sphere {
	switch {
	case c.original.IsShallow():
		return Around(c.original, raw)
	case layer.Sphere != nil:
		return layer.Sphere
	}
	return models.SphereAround(layer.Features(x))
}

// largestWeight leaves room to sum a network's terms without overflow.
const largestWeight = 1e300

// convertLayer rewrites a hidden layer whose inputs are x, and adds what that cost to the result.
func (c *conversion) convertLayer(
	ctx context.Context, layer models.Layer, number int, on *models.Sphere, x dense.Matrix,
) (models.Layer, error) {
	if err := checkFamilies(layer.Network); err != nil {
		return layer, err
	}
	placed := placeLayer(layer, on)
	if c.form.Gaussians > 0 && !on.Normalises() { // Gaussians hold on the sphere alone, so rows beyond it are drawn in.
		placed.Sphere = &models.Sphere{Map: on.Map, Radius: on.Radius, Clamp: true}
	}
	r := &rewriter{conversion: c, network: placed.Network, x: placed.Features(x), names: c.namesIn(number)}
	r.partition(!c.original.IsShallow() || on.Normalises())
	if len(r.units) == 0 {
		return layer, nil
	}
	replacements, err := r.replaceUnits(ctx)
	if err != nil {
		return layer, err
	}
	placed.Network = r.assemble(replacements)
	overflows := func(weight float64) bool { return !(math.Abs(weight) < largestWeight) }
	if slices.ContainsFunc(placed.Network.Params(), overflows) {
		const text = "the converted weights overflow; give a table, so that units are matched only where its rows lie"
		return layer, message.Errorf(text)
	}
	c.rewritten += len(r.units)
	c.result.Bound += r.outputBound(replacements)
	if c.result.Bound > 0 && !c.original.IsShallow() {
		c.result.Bound = math.NaN()
	}
	r.report(replacements)
	return placed, nil
}

// checkFamilies refuses a network with units that are neither ridges nor Gaussians. A linear
// unit may be a small part of a network of those, so it is refused later, by its number.
func checkFamilies(n models.Network) error {
	for _, b := range n.Blocks {
		if b.Kind.Family() == unit.OtherFamily && b.Kind != unit.Linear {
			units := message.Count(b.Units, b.Kind.Label())
			return message.Errorf("conversions are between sigmoids and Gaussians, or from units like the ReLU, "+
				"and this network has %s", units)
		}
	}
	return nil
}
