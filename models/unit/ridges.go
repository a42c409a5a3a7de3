package unit

import (
	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
)

// Projections are the affine functions Weights·x + Thresholds, one for each of some units.
type Projections struct {
	Weights    dense.Matrix // units × inputs
	Thresholds []float64
}

// Write writes each projection of each column of x into dst.
func (p Projections) Write(dst, x dense.Matrix) {
	dst.Fill(p.Thresholds)
	dst.AddProduct(1, p.Weights, x)
}

// Range returns a view of the projections [from, to).
func (p Projections) Range(from, to int) Projections {
	return Projections{Weights: p.Weights.RowRange(from, to), Thresholds: p.Thresholds[from:to]}
}

// Pick copies the listed projections.
func (p Projections) Pick(units []int) Projections {
	return Projections{Weights: p.Weights.PickRows(units), Thresholds: dense.Pick(p.Thresholds, units)}
}

// Ridges are some units as φ(Gate·x), times Up·x if they are gated.
type Ridges struct {
	Activation *Activation
	Gate       Projections
	// Up is nil unless they are gated, and Alphas unless the activation has them.
	Up     *Projections
	Alphas []float64
}

// Units returns their number.
func (r Ridges) Units() int { return r.Gate.Weights.Rows }

// Alpha returns a unit's α, or 0 if the activation has none.
func (r Ridges) Alpha(unit int) float64 {
	if r.Alphas == nil {
		return 0
	}
	return r.Alphas[unit]
}

// Block returns them as a block of the activation's Ridge or Gated kind.
func (r Ridges) Block() Block {
	column := func(values []float64) dense.Matrix { return dense.From(len(values), 1, values) }
	kind := r.Activation.Ridge
	fields := []dense.Matrix{r.Gate.Weights, column(r.Gate.Thresholds)}
	if r.Up != nil {
		kind = r.Activation.Gated
		fields = append(fields, r.Up.Weights, column(r.Up.Thresholds))
	}
	if r.Activation.hasAlpha {
		fields = append(fields, column(r.Alphas))
	}
	return NewBlock(kind, r.Units(), r.Gate.Weights.Cols, fields...)
}

// Ridges returns the block's units in that form, if they are of the [RidgeFamily] or the [SigmoidFamily].
// The result may share the block's storage.
func (b Block) Ridges() (Ridges, bool) {
	if b.Kind.Family() == SigmoidFamily {
		return Ridges{Activation: Logistic, Gate: sigmoidArguments(b)}, true
	}
	kind, ok := b.Kind.(*activated)
	if !ok {
		return Ridges{}, false
	}
	r := Ridges{Activation: kind.activation, Gate: kind.arguments[0].projectionsIn(b)}
	for _, up := range kind.arguments[1:] {
		r.Up = new(up.projectionsIn(b))
	}
	if kind.activation.hasAlpha {
		_, alphas := b.FieldNamed(alphaField.Name)
		r.Alphas = alphas.Data
	}
	return r, true
}

// sigmoidArguments returns w and θ for a kind that equals σ(w·x + θ). A radial one
// has the argument offset − rate·D, and any other states its argument in its shape.
func sigmoidArguments(b Block) Projections {
	p := Projections{Weights: dense.New(b.Units, b.Inputs), Thresholds: make([]float64, b.Units)}
	radial, isRadial := b.Kind.(*spherical)
	for k := range b.Units {
		shape := b.Kind.Shape(b, k)
		if !isRadial {
			copy(p.Weights.Row(k), shape.Weights)
			p.Thresholds[k] = shape.Offset
			continue
		}
		z := radial.argument(b, k)
		floats.ScaleTo(p.Weights.Row(k), 2*z.rate, shape.Centre)
		p.Thresholds[k] = z.offset - z.rate*(1+floats.Dot(shape.Centre, shape.Centre))
	}
	return p
}

// UpWeights returns the weights of gated units' second factor, which their shapes leave out. Other units have none.
func (b Block) UpWeights() dense.Matrix {
	if b.Kind != GatedGaussian && b.Kind != gatedKindOf(b.Kind) {
		return dense.Matrix{}
	}
	return upProjectionArgument.projectionsIn(b).Weights
}

// gatedKindOf returns the gated kind that has the same activation, or nil.
func gatedKindOf(kind Kind) Kind {
	if made, ok := kind.(*activated); ok {
		return made.activation.Gated
	}
	return nil
}

// IsRidge reports whether [Block.Ridges] can describe the block's units.
func (b Block) IsRidge() bool {
	return b.Kind.Family() == SigmoidFamily || b.Kind.Family() == RidgeFamily
}
