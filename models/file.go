package models

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/unit"
)

// Format is the latest version of the model file, and plainFormat the one before links, limits, groups, cycles and layers.
const (
	Format      = 2
	plainFormat = 1
)

// Encode returns the model file: JSON, with numbers at full precision. It has the earliest format that can hold the
// model, so that an earlier program either predicts rightly from it or refuses it.
func (m *Model) Encode() ([]byte, error) {
	written := *m
	written.Format = m.earliestFormat()
	file, err := json.Marshal(&written)
	return append(file, '\n'), err
}

func (m *Model) earliestFormat() int {
	target := m.Target
	if target.Link != "" || target.Floor != nil || target.Ceiling != nil || m.Groups != nil {
		return Format
	}
	if m.Interval != nil && m.Interval.Terms != nil {
		return Format
	}
	if slices.ContainsFunc(m.Inputs, func(in Input) bool { return in.Cycles != nil }) {
		return Format
	}
	if !m.IsShallow() || m.Sphere != nil && m.Sphere.Epsilon != 0 {
		return Format
	}
	return plainFormat
}

// Decode reads a model file, and refuses one that could not predict.
func Decode(file []byte) (*Model, error) {
	var version struct{ Format int }
	if err := json.Unmarshal(file, &version); err != nil || version.Format < 1 {
		return nil, message.Errorf("this is not a Basis Lab model file, or it is cut short")
	}
	if version.Format > Format {
		const text = "the model file has format %d and this program reads up to %d; upgrade Basis Lab"
		return nil, message.Errorf(text, version.Format, Format)
	}
	m := new(Model)
	err := json.Unmarshal(file, m)
	if err == nil {
		err = m.validate()
	}
	if err != nil {
		return nil, message.Errorf("the model file is damaged: %v", err)
	}
	return m, nil
}

// networkFile is a [Network] as a model file holds it.
type networkFile struct {
	Inputs  int         `json:"inputs"`
	Blocks  []blockFile `json:"blocks"`
	Weights [][]float64 `json:"weights"`
	Bias    []float64   `json:"bias,omitempty"`
}

type blockFile struct {
	Kind   string                 `json:"kind"`
	Units  int                    `json:"units"`
	Fields map[string][][]float64 `json:"fields"`
}

// MarshalJSON writes each block's fields by name.
func (n Network) MarshalJSON() ([]byte, error) {
	file := networkFile{Inputs: n.Inputs, Blocks: []blockFile{}, Bias: n.Bias}
	for o := range n.Outputs() {
		row := append([]float64{}, n.Weights.Row(o)...) // With no units it must be [], and not null.
		file.Weights = append(file.Weights, row)
	}
	for _, b := range n.Blocks {
		fields := map[string][][]float64{}
		for i, f := range b.Kind.Fields() {
			fields[f.Name] = b.Field(i).RowSlices()
		}
		file.Blocks = append(file.Blocks, blockFile{Kind: b.Kind.Name(), Units: b.Units, Fields: fields})
	}
	return json.Marshal(file)
}

// UnmarshalJSON reads what MarshalJSON wrote, and checks every shape.
func (n *Network) UnmarshalJSON(data []byte) error {
	var file networkFile
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	*n = Network{Inputs: file.Inputs, Bias: file.Bias}
	units := 0
	for _, stored := range file.Blocks {
		b, err := stored.block(file.Inputs)
		if err != nil {
			return err
		}
		n.Blocks = append(n.Blocks, b)
		units += b.Units
	}
	outputs := len(file.Weights)
	biasFits := file.Bias == nil || len(file.Bias) == outputs
	if !hasShape(file.Weights, outputs, units) || !biasFits {
		return errors.New("the output weights do not match the units")
	}
	n.Weights = dense.FromRows(file.Weights...)
	return nil
}

func (stored blockFile) block(inputs int) (unit.Block, error) {
	kind := unit.KindNamed(stored.Kind)
	if kind == nil {
		return unit.Block{}, fmt.Errorf("the unit kind %s is not known to this version", message.Quote(stored.Kind))
	}
	b := unit.Block{Kind: kind, Units: stored.Units, Inputs: inputs}
	for _, f := range b.Kind.Fields() {
		rows, cols := b.FieldSize(f)
		if b.Units < 1 || !hasShape(stored.Fields[f.Name], rows, cols) {
			return b, fmt.Errorf("field %q of a %s block has the wrong size", f.Name, stored.Kind)
		}
		b.Params = append(b.Params, slices.Concat(stored.Fields[f.Name]...)...)
	}
	return b, nil
}

func hasShape(m [][]float64, rows, cols int) bool {
	return len(m) == rows && !slices.ContainsFunc(m, func(row []float64) bool { return len(row) != cols })
}
