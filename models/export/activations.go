package export

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// WriteActivations writes CSV: each row's line, then the values of units.
//
// A shallow model has the listed units, as unit_1, unit_2, …. Any other ignores the list, and has each non-linear
// unit of each hidden layer, as layer_0_unit_0, …. Those count the hidden layers, and all the units of one, from 0.
func WriteActivations(w io.Writer, m *models.Model, raw dense.Matrix, lines []int32, order []int) error {
	columns := activationColumns(m, order)
	row := []string{"line"}
	for _, column := range columns {
		row = append(row, column.name)
	}
	out := csv.NewWriter(w)
	if err := out.Write(row); err != nil {
		return err
	}
	for from, to := range dense.Blocks(raw.Cols) {
		values := valuesByLayer(m, raw.ColRange(from, to))
		for r := range to - from {
			row[0] = strconv.Itoa(int(lines[from+r]))
			for i, column := range columns {
				row[i+1] = number(values[column.layer].At(column.unit, r))
			}
			if err := out.Write(row); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

// activationColumn is a unit, by its layer's place in the model and its own in the layer.
type activationColumn struct {
	name        string
	layer, unit int
}

func activationColumns(m *models.Model, order []int) (columns []activationColumn) {
	if m.IsShallow() {
		for rank, k := range order {
			columns = append(columns, activationColumn{name: "unit_" + strconv.Itoa(rank+1), unit: k})
		}
		return columns
	}
	for hidden, place := range m.HiddenLayers() {
		network := m.Layers()[place].Network
		for k := range network.Units() {
			block, _ := network.Unit(k)
			if block.Kind != unit.Linear {
				name := fmt.Sprintf("layer_%d_unit_%d", hidden, k)
				columns = append(columns, activationColumn{name: name, layer: place, unit: k})
			}
		}
	}
	return columns
}

// valuesByLayer returns units × rows for each layer.
func valuesByLayer(m *models.Model, raw dense.Matrix) (values []dense.Matrix) {
	x := m.Inputs.Features(raw)
	for _, layer := range m.Layers() {
		units := layer.Network.Values(layer.Features(x))
		values = append(values, units)
		outputs := readout(layer.Network).Apply(units)
		layer.Skip.AddTo(outputs, x)
		x = outputs
	}
	return values
}
