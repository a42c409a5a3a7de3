package importer

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
)

// signal is a tensor, with the way in which it states some of a model's values: tensor = gain·value + offset,
// element by element. So a model holds a standardised input where the graph has a raw one, and an ELU where it has a SELU.
type signal struct {
	name         string
	gain, offset []float64
}

// plainSignal is a tensor that the model holds as it is.
func (g *rowGraph) plainSignal(name string) signal {
	width := g.widthOf(name)
	return signal{name: name, gain: slices.Repeat([]float64{1}, width), offset: make([]float64, width)}
}

// signals is some tensors side by side.
type signals []signal

func (s signals) names() (names []string) {
	for _, one := range s {
		names = append(names, one.name)
	}
	return names
}

// joined returns the gains and the offsets of all the elements.
func (s signals) joined() (gain, offset []float64) {
	for _, one := range s {
		gain = append(gain, one.gain...)
		offset = append(offset, one.offset...)
	}
	return gain, offset
}

// tensorsOf returns the tensors that state each row of values.
func (s signals) tensorsOf(values dense.Matrix) dense.Matrix {
	gain, offset := s.joined()
	tensors := values.Clone()
	for _, row := range tensors.RowSlices() {
		floats.Mul(row, gain)
		floats.Add(row, offset)
	}
	return tensors
}

// valuesOf undoes tensorsOf.
func (s signals) valuesOf(tensors dense.Matrix) dense.Matrix {
	gain, offset := s.joined()
	values := tensors.Clone()
	for _, row := range values.RowSlices() {
		floats.Sub(row, offset)
		floats.Div(row, gain)
	}
	return values
}

// measure finds the map between the values of signals that have only affine steps between them.
//
// Column j of the weights is (f(h·e_j) − f(0))/h. That is exact for any h, so h
// is taken so large that the bias is lost in rounding, and spoils no digit of a weight.
//
// Cost: an evaluation of those steps on a row for each element of from.
func (g *rowGraph) measure(from, to signals) (models.Affine, error) {
	const h = 0x1p200
	fromGain, centre := from.joined()
	toGain, toOffset := to.joined()
	width := len(centre)
	if slices.Equal(from.names(), to.names()) && slices.Equal(fromGain, toGain) && slices.Equal(centre, toOffset) {
		return models.Affine{Weights: dense.Identity(width), Bias: make([]float64, width)}, nil
	}
	tensors, err := g.numbersFor(from.names(), width+1, to.names(), func(j int, row []float64) {
		copy(row, centre)
		if j < width {
			row[j] += h
		}
	})
	if err != nil {
		return models.Affine{}, err
	}
	changes := tensors.RowRange(0, width)
	for j, row := range changes.RowSlices() {
		floats.Sub(row, tensors.Row(width))
		floats.Scale(fromGain[j]/h, row)
		floats.Div(row, toGain)
	}
	bias := to.valuesOf(tensors.RowRange(width, width+1))
	return models.Affine{Weights: changes.Transposed(), Bias: bias.Data}, nil
}
