package export

// This file writes a model's layers as Python or R.

import (
	"fmt"
	"strconv"
	"strings"

	"basislab/models"
	"basislab/models/unit"
)

// layerCode is the code that takes the features x to the scores.
type layerCode struct {
	dialect
	// Steps are the statements in order, and Constants those that give the numbers their names.
	Steps, Constants []string
	// suffix ends the names of the present layer's constants. A model of one layer needs none.
	suffix string
}

func (d dialect) writeLayers(m *models.Model) *layerCode {
	c := &layerCode{dialect: d}
	layers := m.Layers()
	for place, layer := range layers {
		if len(layers) > 1 {
			c.suffix = "_" + strconv.Itoa(place)
			c.Steps = append(c.Steps, "# Layer "+strconv.Itoa(place))
		}
		result := "x"
		if place == len(layers)-1 {
			result = "scores"
		}
		c.addLayer(layer, result)
	}
	return c
}

func (c *layerCode) addLayer(l models.Layer, result string) {
	if l.Skip != nil {
		c.set("skip", c.affine(l.Skip, "skip_", "x"))
	}
	if l.Projection != nil {
		c.set("x", c.affine(l.Projection, "projection_", "x"))
	}
	for _, step := range sphereSteps(l.Sphere) {
		c.set("x", strings.ReplaceAll(c.sphereActions[step.action], "NUMBER", number(step.number)))
	}
	blocks := c.constant("blocks", c.writeBlocks(l.Network.Blocks))
	outputs := c.affine(readout(l.Network), "", c.helper("unit_values")+"("+blocks+", x)")
	if l.Skip != nil {
		outputs += " + skip"
	}
	c.set(result, outputs)
}

func (c *layerCode) set(variable, value string) {
	if variable != value {
		c.Steps = append(c.Steps, variable+c.assign+value)
	}
}

// constant gives a value a name, and returns the name.
func (c *layerCode) constant(name, value string) string {
	name = c.constantName(name + c.suffix)
	c.Constants = append(c.Constants, name+c.assign+value)
	return name
}

// affine applies a map to an operand. prefix starts the names of its constants.
func (c *layerCode) affine(a *models.Affine, prefix, operand string) string {
	code := operand
	if !a.Weights.IsIdentity() {
		code = c.constant(prefix+"weights", c.writeMatrix(a.Weights)) + c.matrixProduct + code
	}
	if hasBias(a) {
		code += " + " + c.constant(prefix+"bias", fmt.Sprintf(c.column, joinNumbers(a.Bias)))
	}
	return code
}

// writeBlocks writes a list that has a record on each line: a block's kind, its size and its fields.
func (d dialect) writeBlocks(blocks []unit.Block) string {
	var records []string
	for _, b := range blocks {
		entries := []string{
			fmt.Sprintf(d.entry, "kind", quote(b.Kind.Name())),
			fmt.Sprintf(d.entry, "units", strconv.Itoa(b.Units)),
		}
		for i, field := range b.Kind.Fields() {
			entries = append(entries, fmt.Sprintf(d.entry, field.Name, d.writeMatrix(b.Field(i))))
		}
		records = append(records, "\n    "+fmt.Sprintf(d.record, strings.Join(entries, ", ")))
	}
	return fmt.Sprintf(d.records, strings.Join(records, ","))
}
