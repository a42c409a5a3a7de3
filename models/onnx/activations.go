package onnx

// This file has the operators that act on each element alone, and are not affine.

import (
	"errors"
	"math"
	"slices"
)

// The attributes' defaults, as the specification has them.
const (
	defaultLeak      = 0.01
	defaultSELUAlpha = 1.67326319217681884765625
	defaultSELUGamma = 1.05070102214813232421875
)

func rectify(x float64) float64    { return max(x, 0) }
func logistic(x float64) float64   { return 1 / (1 + math.Exp(-x)) }
func reciprocal(x float64) float64 { return 1 / x }

// softplus is ln(1 + eˣ), in a form that does not overflow.
func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

func leak(x, slope float64) float64 { return max(x, 0) + slope*min(x, 0) }

func exponentialLinear(x, alpha float64) float64 { return max(x, 0) + alpha*math.Expm1(min(x, 0)) }

func leakyRelu(c *call) (*Tensor, error) {
	slope := c.Number("alpha", defaultLeak)
	return c.apply(func(x float64) float64 { return leak(x, slope) }, c.operands[0])
}

func elu(c *call) (*Tensor, error) {
	alpha := c.Number("alpha", 1)
	return c.apply(func(x float64) float64 { return exponentialLinear(x, alpha) }, c.operands[0])
}

func selu(c *call) (*Tensor, error) {
	alpha := c.Number("alpha", defaultSELUAlpha)
	gamma := c.Number("gamma", defaultSELUGamma)
	return c.apply(func(x float64) float64 { return gamma * exponentialLinear(x, alpha) }, c.operands[0])
}

func celu(c *call) (*Tensor, error) {
	alpha := c.Number("alpha", 1)
	return c.apply(func(x float64) float64 { return alpha * exponentialLinear(x/alpha, 1) }, c.operands[0])
}

func swish(c *call) (*Tensor, error) {
	alpha := c.Number("alpha", 1)
	return c.apply(func(x float64) float64 { return x * logistic(alpha*x) }, c.operands[0])
}

func exactGELU(x float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 }

func tanhGELU(x float64) float64 {
	const cubicTerm = 0.044715
	return x * (1 + math.Tanh(math.Sqrt2/math.SqrtPi*(x+cubicTerm*x*x*x))) / 2
}

func gelu(c *call) (*Tensor, error) {
	switch c.Text("approximate") {
	case "", "none":
		return c.apply(exactGELU, c.operands[0])
	case "tanh":
		return c.apply(tanhGELU, c.operands[0])
	}
	return nil, errors.New("has an approximation that is not read")
}

func isGreater(a, b float64) bool { return a > b }
func isLess(a, b float64) bool    { return a < b }
func isAtLeast(a, b float64) bool { return a >= b }
func isAtMost(a, b float64) bool  { return a <= b }

// comparison makes an operator that tests each pair of elements.
func comparison(holds func(a, b float64) bool) func(*call) (*Tensor, error) {
	truth := func(a, b float64) float64 {
		if holds(a, b) {
			return 1
		}
		return 0
	}
	return func(c *call) (*Tensor, error) {
		result, err := c.combine(truth, c.operands[0], c.operands[1])
		if err != nil {
			return nil, err
		}
		result.Type = Bool
		return result, nil
	}
}

// where takes the second operand's element where the first is true, and else the third's.
func where(c *call) (*Tensor, error) {
	var shape []int
	for _, operand := range c.operands {
		wider, err := broadcastShape(shape, operand.Shape)
		if err != nil {
			return nil, err
		}
		shape = wider
	}
	stretched := slices.Clone(c.operands)
	for i, operand := range c.operands {
		view, err := c.view(operand, shape, broadcastStrides(operand.Shape, shape), 0)
		if err != nil {
			return nil, err
		}
		stretched[i] = view
	}
	condition, result, otherwise := stretched[0], stretched[1], stretched[2]
	for i, holds := range condition.Numbers {
		if holds == 0 {
			result.Numbers[i] = otherwise.Numbers[i]
		}
	}
	return result, nil
}
