package onnx

// This file has the operators of the domain ai.onnx.ml. They take a row for each case.

import (
	"math"
	"slices"
)

// scaler is (x − offset)·scale. Its result holds fractions, even if x does not.
func scaler(c *call) (*Tensor, error) {
	offset, scale := c.attributes["offset"], c.attributes["scale"]
	if offset == nil || scale == nil {
		return nil, errShapes
	}
	centred, err := c.combine(subtract, c.operands[0], offset)
	if err != nil {
		return nil, err
	}
	centred.Type = Float
	return c.combine(multiply, centred, scale)
}

func normalizer(c *call) (*Tensor, error) {
	rank := len(c.operands[0].Shape)
	if rank != 1 && rank != 2 {
		return nil, errShapes
	}
	powers := map[string]float64{"L1": 1, "L2": 2}
	result, err := c.normalise(rank-1, powers[c.Text("norm")])
	if err != nil {
		return nil, err
	}
	result.Type = Float
	return result, nil
}

func imputer(c *call) (*Tensor, error) {
	fills := c.attributes["imputed_value_floats"]
	if fills == nil {
		return nil, errShapes
	}
	replaced := c.Number("replaced_value_float", 0)
	impute := func(x, fill float64) float64 {
		if x == replaced || math.IsNaN(x) && math.IsNaN(replaced) {
			return fill
		}
		return x
	}
	return c.combine(impute, c.operands[0], fills)
}

// featureVectorizer joins its operands' columns. One that would be cut or padded to its declared width is refused.
func featureVectorizer(c *call) (*Tensor, error) {
	widths := c.attributes["inputdimensions"]
	if widths == nil || len(widths.Numbers) != len(c.operands) {
		return nil, errShapes
	}
	for i, part := range c.operands {
		if part == nil || len(part.Shape) != 2 || float64(part.Shape[1]) != widths.Numbers[i] {
			return nil, errShapes
		}
	}
	result, err := c.join(c.operands, 1)
	if err != nil {
		return nil, err
	}
	result.Type = Float
	result.whole = !slices.ContainsFunc(c.operands, func(part *Tensor) bool { return part.Type.Floating() })
	return result, nil
}

// arrayFeatureExtractor picks along the last axis. From a list it gives a matrix of one row.
func arrayFeatureExtractor(c *call) (*Tensor, error) {
	x, indices := c.operands[0], c.operands[1].Numbers
	switch len(x.Shape) {
	case 0:
		return nil, errShapes
	case 1:
		return c.take(x, 0, indices, []int{1, len(indices)})
	}
	return c.take(x, len(x.Shape)-1, indices, []int{len(indices)})
}

// zipMap gives each column the name of its class.
func zipMap(c *call) (*Tensor, error) {
	x, keys := c.operands[0], c.attributes["classlabels_strings"]
	if keys == nil {
		keys = c.attributes["classlabels_int64s"]
	}
	if keys == nil || len(x.Shape) == 0 || x.Shape[len(x.Shape)-1] != keys.Size() || keys.Size() > MaxSteps {
		return nil, errShapes
	}
	if err := c.spend(stepWork * keys.Size()); err != nil {
		return nil, err
	}
	return &Tensor{Type: x.Type, Shape: x.Shape, Numbers: x.Numbers, Keys: keys.Labels()}, nil
}
