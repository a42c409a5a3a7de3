package models

import (
	"encoding/json"
	"errors"
	"slices"

	"basislab/models/dense"
	"basislab/models/unit"
)

// Layer is a network with what leads into it and around it:
//
//	outputs = Network(Sphere(Projection(x))) + Skip(x)
//
// All but the network are optional. A transformer's MLP block has a normalisation as
// its Sphere, and the identity as its Skip. The gain and the bias of a normalisation are folded into the units.
// What a layer passes on from its normalised inputs, without an activation, is a block of linear units.
type Layer struct {
	Projection *Affine `json:"projection,omitempty"`
	Sphere     *Sphere `json:"sphere,omitempty"`
	Network    Network `json:"network"`
	Skip       *Affine `json:"skip,omitempty"`
}

// Features returns the network's inputs for the layer's. They may be x itself.
func (l Layer) Features(x dense.Matrix) dense.Matrix { return l.Sphere.Apply(l.Projection.Apply(x)) }

// Apply returns the layer's outputs for each column of x.
func (l Layer) Apply(x dense.Matrix) dense.Matrix {
	outputs := l.Network.Evaluate(l.Features(x))
	l.Skip.AddTo(outputs, x)
	return outputs
}

// Through takes each column of x through some layers. With none, it returns x itself.
func Through(layers []Layer, x dense.Matrix) dense.Matrix {
	for _, layer := range layers {
		x = layer.Apply(x)
	}
	return x
}

// IsLinear reports whether the layer has no units but linear ones, as a head that follows a normalisation has.
func (l Layer) IsLinear() bool {
	return !slices.ContainsFunc(l.Network.Blocks, func(b unit.Block) bool { return b.Kind != unit.Linear })
}

// canExclude reports whether some rows have no place on the layer's sphere.
func (l Layer) canExclude() bool { return l.Sphere != nil && !l.Sphere.Normalises() }

// offSphere marks the columns of x that have no place on the sphere of one of some layers.
func offSphere(layers []Layer, x dense.Matrix) []bool {
	isOff := make([]bool, x.Cols)
	for place, layer := range layers {
		for r, square := range layer.Projection.Apply(x).ColumnSquares() {
			isOff[r] = isOff[r] || layer.Sphere.excludes(square)
		}
		if place < len(layers)-1 {
			x = layer.Apply(x)
		}
	}
	return isOff
}

// Parameters counts the numbers that the layer needs. An identity is only wiring, and has none.
func (l Layer) Parameters() int {
	count := l.Network.NeededSize() + l.Projection.parameters() + l.Skip.parameters()
	if l.Network.Units() > 1 && l.Network.Weights.IsIdentity() {
		count -= l.Network.Units()
	}
	return count
}

// accepts reports whether the layer's parts fit one another, and so many inputs.
func (l Layer) accepts(inputs int) bool {
	features := inputs
	if l.Projection != nil {
		features = l.Projection.Weights.Rows
	}
	projectionFits := l.Projection == nil || l.Projection.Weights.Cols == inputs
	skipFits := l.Skip == nil || l.Skip.Weights.Cols == inputs && l.Skip.Weights.Rows == l.Network.Outputs()
	return projectionFits && skipFits && l.Network.Inputs == l.Sphere.Width(features) && l.Network.Outputs() > 0
}

// Affine is the map x → Weights·x + Bias.
type Affine struct {
	Weights dense.Matrix // outputs × inputs
	Bias    []float64    // nil for none
}

// Apply maps each column of x. A nil map returns x itself.
func (a *Affine) Apply(x dense.Matrix) dense.Matrix {
	if a == nil {
		return x
	}
	y := dense.New(a.Weights.Rows, x.Cols)
	a.AddTo(y, x)
	return y
}

// AddTo adds the map of each column of x to dst. A nil map adds nothing.
func (a *Affine) AddTo(dst, x dense.Matrix) {
	if a == nil {
		return
	}
	dst.AddProduct(1, a.Weights, x)
	dst.AddToRows(a.Bias)
}

func (a *Affine) parameters() (count int) {
	if a == nil {
		return 0
	}
	if !a.Weights.IsIdentity() {
		count = dense.CountNonZero(a.Weights.Data)
	}
	return count + dense.CountNonZero(a.Bias)
}

// affineFile is an [Affine] as a model file holds it.
type affineFile struct {
	Weights [][]float64 `json:"weights"`
	Bias    []float64   `json:"bias,omitempty"`
}

// MarshalJSON writes the weights row by row.
func (a *Affine) MarshalJSON() ([]byte, error) {
	return json.Marshal(affineFile{Weights: a.Weights.RowSlices(), Bias: a.Bias})
}

// UnmarshalJSON reads what MarshalJSON wrote, and checks its shape.
func (a *Affine) UnmarshalJSON(data []byte) error {
	var file affineFile
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	outputs := len(file.Weights)
	biasFits := file.Bias == nil || len(file.Bias) == outputs
	if outputs == 0 || len(file.Weights[0]) == 0 || !hasShape(file.Weights, outputs, len(file.Weights[0])) || !biasFits {
		return errors.New("a projection or a skip connection has rows of different lengths")
	}
	*a = Affine{Weights: dense.FromRows(file.Weights...), Bias: file.Bias}
	return nil
}

// PullBack returns Weightsᵀ·v: the direction among the inputs in which the outputs move fastest along v.
// It ignores any coordinate that a sphere has added to v.
func (a *Affine) PullBack(v []float64) []float64 {
	direction := dense.New(1, a.Weights.Cols)
	direction.AddProduct(1, dense.RowVector(v[:a.Weights.Rows]), a.Weights)
	return direction.Data
}
