package block

import (
	_ "embed" // the module's code
	"strconv"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/safetensors"
	"basislab/models/sphere"
	"basislab/models/unit"
)

// ModuleCode is a PyTorch module that loads a converted block. Its forward method defines what the file's tensors mean.
//
//go:embed converted.py
var ModuleCode string

// ModuleFormat is that code's name among the exports.
const ModuleFormat = "pytorch"

// CheckFormat refuses to export a block in any other.
func CheckFormat(format string) error {
	if format != ModuleFormat {
		return message.Errorf("a converted block exports as %s, not %s", ModuleFormat, message.Quote(format))
	}
	return nil
}

// formKey is the metadata that only a converted block has.
const formKey = "form"

// IsConverted reports whether a file is a converted block.
func IsConverted(file []byte) bool {
	if !Is(file) {
		return false
	}
	parsed, err := safetensors.Parse(file)
	return err == nil && parsed.Metadata[formKey] != "" && parsed.Tensors["centres"].Shape != nil
}

// arrays are the tensors of a converted block, by name.
type arrays map[string]safetensors.Array

func (a arrays) setVector(name string, values []float64) {
	a[name] = safetensors.Array{Shape: []int{len(values)}, Values: values}
}

func (a arrays) setMatrix(name string, m dense.Matrix) {
	a[name] = safetensors.Array{Shape: []int{m.Rows, m.Cols}, Values: m.Data}
}

// encode returns the converted block's file, and how many of its numbers are not 0.
func (c *converter) encode() (file []byte, parameters int) {
	tensors := arrays{}
	tensors.setMatrix("down_weight", c.Layer.Network.Weights)
	tensors.setVector("down_bias", c.Layer.Network.Bias)
	if c.matches == nil {
		c.addRadial(tensors, "", c.units.Gate)
	} else {
		c.addGaussians(tensors)
	}
	if c.units.Up != nil {
		c.addRadial(tensors, "up_", *c.units.Up)
	}
	for _, tensor := range tensors {
		parameters += dense.CountNonZero(tensor.Values)
	}
	text := func(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
	first := c.units.List[0]
	return safetensors.Encode(tensors, map[string]string{
		formKey:      c.form.Name,
		"activation": first.Activation.Name,
		"alpha":      text(first.Alpha),
		"map":        string(c.on.Map),
		"radius":     text(c.radius),
		"epsilon":    text(c.on.Epsilon),
	}), parameters
}

// addRadial writes each projection as peak − rate·r².
func (c *converter) addRadial(tensors arrays, prefix string, p unit.Projections) {
	centres := dense.New(p.Weights.Rows, p.Weights.Cols)
	var rates, peaks []float64
	for k, row := range centres.RowSlices() {
		onSphere := sphere.Ridge{W: dense.Scaled(c.radius, p.Weights.Row(k)), Theta: p.Thresholds[k]}
		centre, rate, peak := onSphere.ByDistance()
		copy(row, centre)
		rates = append(rates, rate)
		peaks = append(peaks, peak)
	}
	tensors.setMatrix(prefix+"centres", centres)
	tensors.setVector(prefix+"rates", rates)
	tensors.setVector(prefix+"peaks", peaks)
}

// addGaussians gives every unit as many as the unit with the most has. The spare ones have no height.
func (c *converter) addGaussians(tensors arrays) {
	most := 1
	for _, found := range c.matches {
		most = max(most, len(found.Heights))
	}
	count := len(c.matches)
	centres := dense.New(count, c.units.Gate.Weights.Cols)
	heights := dense.New(count, most)
	scales := dense.New(count, most)
	var constants, nearest []float64
	for k, found := range c.matches {
		gaussians := found.Gaussians(c.units.List[k])
		copy(centres.Row(k), sphere.RidgeAt(c.units.Gate, k).CentreOf(found.Sum))
		copy(heights.Row(k), gaussians.Heights)
		copy(scales.Row(k), gaussians.Scales)
		constants = append(constants, found.Constant)
		nearest = append(nearest, gaussians.Nearest)
	}
	tensors.setMatrix("centres", centres)
	tensors.setMatrix("heights", heights)
	tensors.setMatrix("scales", scales)
	tensors.setVector("constants", constants)
	tensors.setVector("nearest", nearest)
}
