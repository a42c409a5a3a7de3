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

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// Form is something that a network can be converted to.
type Form struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Tolerance is the default, or 0 for a form that takes none.
	Tolerance float64 `json:"tolerance,omitempty"`

	// takes is the family of units that it rewrites; the other stays as it is.
	takes   string
	convert func(c *converter, k int) (piece, error)
}

// Forms lists the conversions.
var Forms = []*Form{
	{Name: "radial", Summary: "Each sigmoid as a radial unit, exactly.", takes: "sigmoid", convert: toRadial},
	{Name: "gaussian", Summary: "One Gaussian for each sigmoid.", takes: "sigmoid", convert: toGaussians},
	{Name: "multiscale", Summary: "For each sigmoid, the fewest Gaussians that meet the tolerance.", Tolerance: 0.02, takes: "sigmoid", convert: toGaussians},
	{Name: "dummy", Summary: "Each sigmoid as a radial unit with a dummy input, exactly, where that exists.", takes: "sigmoid", convert: toDummy},
	{Name: "mlp", Summary: "Each spherical Gaussian as a sigmoid, to the tolerance.", Tolerance: 1e-7, takes: "gaussian", convert: toSigmoid},
}

// Conversion says what to convert a network to.
type Conversion struct {
	To string `json:"to" doc:"radial, gaussian, multiscale, dummy or mlp."`
	// Tolerance is a share of each unit's standard deviation (multiscale) or height (mlp).
	Tolerance   float64 `json:"tolerance,omitempty" doc:"For multiscale, a share of each unit's standard deviation (0.02); for mlp, of its height (1e-7)."`
	WholeSphere bool    `json:"whole_sphere,omitempty" doc:"Match Gaussians on the whole sphere, not where the rows lie: a tighter bound, and a looser fit."`
	FineTune    bool    `json:"fine_tune,omitempty" doc:"Then train all weights towards the original network's answers."`
}

// Form checks the conversion and returns its form.
func (c Conversion) Form() (*Form, error) {
	at := slices.IndexFunc(Forms, func(f *Form) bool { return f.Name == c.To })
	switch {
	case at < 0:
		return nil, table.Errorf("a network converts to radial, gaussian, multiscale, dummy or mlp, not %s", table.Quote(c.To))
	case c.Tolerance != 0 && !(c.Tolerance >= 1e-10 && c.Tolerance <= 0.5):
		return nil, table.Errorf("the tolerance must be from 1e-10 to 0.5, not %v", c.Tolerance)
	}
	return Forms[at], nil
}

// Converted is a new model, and how far it can be from the old.
type Converted struct {
	Model *models.Model
	// Bound is the most by which any output differs, anywhere on the sphere, in standardised units.
	Bound float64
	Notes []table.Note
}

// piece stands in for one unit: constant + Σ heights·block, within bound.
type piece struct {
	block           models.Block
	heights         []float64
	constant, bound float64
}

type converter struct {
	network   models.Network
	x         dense.Matrix
	tolerance float64  // 0 for one Gaussian a unit
	short     []string // the units that miss the tolerance
	name      func(k int) string
}

// Convert rewrites a model's units. Gaussians are matched on the rows of raw
// or, if there are none, on the whole sphere. A unit that cannot be rewritten
// is named, by the number that numbers gives it, in a [table.InputError].
func Convert(ctx context.Context, m *models.Model, raw dense.Matrix, to Conversion, numbers []int) (*Converted, error) {
	form, err := to.Form()
	if err != nil {
		return nil, err
	}
	for _, b := range m.Network.Blocks {
		if b.Kind.Family() == "other" && b.Kind != models.Linear {
			return nil, table.Errorf("conversions are between sigmoids and Gaussians, and this network has %s", table.Count(b.Units, b.Kind.Label()))
		}
	}
	placed := Place(m, Around(m, raw))
	c := &converter{network: placed.Network, x: placed.Features(raw), name: func(k int) string { return fmt.Sprint(numbers[k]) }}
	if to.WholeSphere {
		c.x = c.x.ColRange(0, 0)
	}
	if form.Tolerance > 0 {
		c.tolerance = cmp.Or(to.Tolerance, form.Tolerance)
	}
	old, out := placed.Network, &Converted{Model: placed}
	bounds, refused := make([]float64, old.Outputs()), map[string][]int{}
	var pieces []models.Network
	var kept []int
	for k := range old.Units() {
		b, _ := old.Unit(k)
		if b.Kind.Family() != form.takes && b.Kind.Family() != "other" {
			kept = append(kept, k)
			continue
		}
		p, err := form.convert(c, k)
		if errors.Is(err, ErrNoCentre) {
			p, err = piece{constant: old.Values(dense.New(old.Inputs, 1)).Data[k]}, nil
			out.Notes = append(out.Notes, table.Notef("Unit %s is constant and has no centre, so it joined the bias.", c.name(k)))
		}
		if err != nil {
			refused[err.Error()] = append(refused[err.Error()], numbers[k])
			continue
		}
		weights := old.Weights.Col(k)
		pieces = append(pieces, p.weighted(old.Inputs, weights))
		for o, weight := range weights {
			bounds[o] += math.Abs(weight) * p.bound
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if len(refused) > 0 {
		return nil, refusal(form, refused)
	}
	if len(pieces) == 0 {
		return nil, table.Errorf("the network has no %s unit, so there is nothing to convert to %s", models.KindNamed(form.takes).Label(), form.Name)
	}
	pieces = append(pieces, old.Select(kept))
	placed.Network, placed.Recipe, out.Bound = models.Blend(pieces, slices.Repeat([]float64{1}, len(pieces))), form.Name, floats.Max(bounds)
	if out.Bound > 100 && c.x.Cols > 0 && form.takes == "sigmoid" {
		out.Notes = append(out.Notes, table.Notef("The Gaussians were matched where the rows lie, and rise far above the sigmoids towards their centres. Use this model only on rows like the table's, or match on the whole sphere."))
	}
	if c.short != nil {
		out.Notes = append(out.Notes, table.Notef("Even %d Gaussians miss the tolerance for unit %s.", MaxGaussians, strings.Join(c.short, ", ")))
	}
	if slices.ContainsFunc(placed.Network.Params(), func(v float64) bool { return !(math.Abs(v) < 1e300) }) {
		return nil, table.Errorf("the converted weights overflow; give a table, so that units are matched only where its rows lie")
	}
	return out, nil
}

func (p piece) weighted(inputs int, weights []float64) models.Network {
	outer := dense.New(len(weights), len(p.heights))
	outer.AddProduct(1, dense.From(len(weights), 1, weights), dense.From(1, len(p.heights), p.heights))
	n := models.NewNetwork(inputs, len(weights)).With(p.block, outer)
	n.Bias = scaled(p.constant, weights)
	return n
}

func refusal(form *Form, refused map[string][]int) error {
	var parts []string
	for reason, numbers := range refused {
		slices.Sort(numbers)
		parts = append(parts, "unit "+strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")+": "+reason)
	}
	slices.Sort(parts)
	return table.Errorf("the %s form cannot express %s", form.Name, strings.Join(parts, "; "))
}

// oneUnit makes a block of one unit from its vector and its single numbers.
func oneUnit(kind models.Kind, vector []float64, numbers ...float64) models.Block {
	return models.Block{Kind: kind, Units: 1, Inputs: len(vector), Params: slices.Concat(vector, numbers)}
}

func (c *converter) sigmoid(k int) (Ridge, error) {
	unit, ok := SigmoidOf(c.network, k)
	if !ok {
		return unit, errors.New("it is not a sigmoid")
	}
	if unit.Norm() == 0 {
		return unit, ErrNoCentre
	}
	return unit, nil
}

func toRadial(c *converter, k int) (piece, error) {
	unit, err := c.sigmoid(k)
	if err != nil {
		return piece{}, err
	}
	r, err := unit.Radial()
	return piece{block: oneUnit(models.RadialSigmoid, r.Centre, r.Lambda, r.LogC), heights: []float64{1}}, err
}

func toDummy(c *converter, k int) (piece, error) {
	unit, err := c.sigmoid(k)
	if err != nil {
		return piece{}, err
	}
	if _, v, exists := unit.Dummy(); exists {
		return piece{block: oneUnit(models.DummySigmoid, unit.W, v[0]), heights: []float64{1}}, nil
	}
	if _, v, exists := unit.Mirror().Dummy(); exists {
		return piece{block: oneUnit(models.DummySigmoid, unit.Mirror().W, v[0]), heights: []float64{-1}, constant: 1}, nil
	}
	return piece{}, errors.New("a dummy input exists only where |θ| ≥ (1 + |w|²)/2")
}

func toGaussians(c *converter, k int) (piece, error) {
	unit, err := c.sigmoid(k)
	if err != nil {
		return piece{}, err
	}
	sides, err := Sides(unit, c.x)
	if err != nil {
		return piece{}, err
	}
	match, kind := BestMatch(sides, 1), models.SphericalGaussian
	for count := 2; c.tolerance > 0 && match.Error > c.tolerance; count++ {
		if count > MaxGaussians {
			c.short = append(c.short, c.name(k))
			break
		}
		if more := BestMatch(sides, count); more.Error < match.Error {
			match, kind = more, models.Multiscale
		}
	}
	p := piece{block: oneUnit(kind, match.Centre), heights: match.Heights, bound: match.Bound(match.Radial)}
	for _, scale := range match.Scales {
		p.block.Units, p.block.Params = len(match.Scales), append(p.block.Params, math.Sqrt(scale))
	}
	if match.Mirrored {
		p.heights, p.constant = scaled(-1, p.heights), 1
	}
	return p, nil
}

func toSigmoid(c *converter, k int) (piece, error) {
	b, at := c.network.Unit(k)
	shape := b.Kind.Shape(b, at)
	width := math.Abs(shape.Weights[0])
	if !shape.Radial() || slices.ContainsFunc(shape.Weights, func(w float64) bool { return math.Abs(w) != width }) {
		return piece{}, errors.New("it is not a Gaussian with one width along every axis of the sphere")
	}
	g := Gaussian{1, width * width / 2, shape.Centre}
	// A converted Gaussian can have a huge weight and be tiny on all rows. Its tolerance is a share of its height there.
	reached := 1.0
	if c.x.Cols > 0 {
		reached = min(shape.Profile(floats.Min(shape.Coordinates(c.x))), 1)
	}
	height, unit, bound, err := g.Sigmoid(LogCFor(max(c.tolerance*reached, 1e-22)))
	if err != nil {
		return piece{}, err
	}
	return piece{block: oneUnit(models.Sigmoid, unit.W, unit.Theta), heights: []float64{height}, bound: bound}, nil
}
