package export

// This file has the activation functions that the formats lack, each with its definition in all four.

import (
	"fmt"
	"math"
	"slices"

	"basislab/models"
	"basislab/models/formula"
	"basislab/models/unit"
)

// definedFunction is a function of z. A file defines it only if one of its units needs it.
type definedFunction struct {
	op formula.Op
	// Name is what code calls it, and Python and R are its bodies.
	Name, Python, R string
	// symbol is what LaTeX calls it, and meaning is its right side there.
	symbol, meaning string
	// onnx adds its nodes to a graph. onnxruntime has Relu in double precision, but not Elu, Erf, Gelu or Softplus.
	onnx func(g *graph, z string) string
}

var definedFunctions = []definedFunction{
	{
		op: formula.OpRectify, Name: "relu",
		Python: "np.maximum(z, 0)",
		R:      "pmax(z, 0)",
		symbol: `\operatorname{ReLU}`, meaning: `\max(0, z)`,
		onnx: (*graph).relu,
	},
	{
		op: formula.OpELU, Name: "elu",
		Python: "np.maximum(z, 0) + np.expm1(np.minimum(z, 0))",
		R:      "pmax(z, 0) + expm1(pmin(z, 0))",
		symbol: `\operatorname{ELU}`, meaning: `\max(0, z) + e^{\min(0, z)} - 1`,
		onnx: (*graph).elu,
	},
	{
		op: formula.OpGELU, Name: "gelu",
		Python: "z * np.vectorize(math.erfc, otypes=[float])(-z / np.sqrt(2)) / 2",
		R:      "z * pnorm(z)",
		symbol: `\operatorname{GELU}`, meaning: `z\,(1 + \operatorname{erf}(z/\sqrt{2}))/2`,
		onnx: (*graph).gelu,
	},
	{
		op: formula.OpGELUTanh, Name: "gelu_tanh",
		Python:  withGELUTanhConstants("z * _logistic(%v * (z + %v * z**3))"),
		R:       withGELUTanhConstants("z * plogis(%v * (z + %v * z^3))"),
		symbol:  `\operatorname{GELU}_{\tanh}`,
		meaning: fmt.Sprintf(`z\,\sigma(\sqrt{8/\pi}\,(z + %v\,z^3))`, formula.GELUTanhCubic),
		onnx:    (*graph).geluTanh,
	},
	{
		op: formula.OpSiLU, Name: "silu",
		Python: "z * _logistic(z)",
		R:      "z * plogis(z)",
		symbol: `\operatorname{SiLU}`, meaning: `z\,\sigma(z)`,
		onnx: (*graph).silu,
	},
	{
		op: formula.OpSoftplus, Name: "softplus",
		Python: "np.logaddexp(0, z)",
		R:      "pmax(z, 0) + log1p(exp(-abs(z)))",
		symbol: `\operatorname{softplus}`, meaning: `\ln(1 + e^z)`,
		onnx: (*graph).softplus,
	},
}

func withGELUTanhConstants(format string) string {
	return fmt.Sprintf(format, formula.GELUTanhSlope, formula.GELUTanhCubic)
}

func definitionOf(op formula.Op) (definedFunction, bool) {
	at := slices.IndexFunc(definedFunctions, func(f definedFunction) bool { return f.op == op })
	if at < 0 {
		return definedFunction{}, false
	}
	return definedFunctions[at], true
}

// functionsOf lists those that a model needs.
func functionsOf(m *models.Model) (needed []definedFunction) {
	kinds := kindsOf(m)
	for _, f := range definedFunctions {
		if slices.ContainsFunc(kinds, func(kind unit.Kind) bool { return hasOp(kind.Formula(), f.op) }) {
			needed = append(needed, f)
		}
	}
	return needed
}

// logistic is height/(1 + exp(−z)). It is spelled out, to keep the relative precision of the far tail.
func (g *graph) logistic(height float64, z string) string {
	decay := g.Op("Exp", g.Op("Neg", z))
	return g.Op("Div", g.Scalar(height), g.plus(decay, 1))
}

func (g *graph) relu(z string) string { return g.Op("Relu", z) }

func (g *graph) silu(z string) string { return g.Op("Mul", z, g.logistic(1, z)) }

func (g *graph) elu(z string) string {
	growth := g.Op("Exp", g.Op("Min", z, g.Scalar(0)))
	return g.Op("Add", g.relu(z), g.plus(growth, -1))
}

// softplus is max(z, 0) + ln(1 + exp(−|z|)), which cannot overflow.
func (g *graph) softplus(z string) string {
	decay := g.Op("Exp", g.Op("Neg", g.Op("Abs", z)))
	return g.Op("Add", g.relu(z), g.Op("Log", g.plus(decay, 1)))
}

func (g *graph) geluTanh(z string) string {
	cube := g.Op("Mul", z, g.square(z))
	argument := g.times(g.Op("Add", z, g.times(cube, formula.GELUTanhCubic)), formula.GELUTanhSlope)
	return g.Op("Mul", z, g.logistic(1, argument))
}

// gelu is z·Φ(z) = max(z, 0) − ½|z|·erfc(|z|/√2).
func (g *graph) gelu(z string) string {
	size := g.Op("Abs", z)
	tail := g.times(g.erfc(g.times(size, 1/math.Sqrt2)), 0.5)
	return g.Op("Sub", g.relu(z), g.Op("Mul", size, tail))
}

// erfc is for x ≥ 0. It applies the midpoint rule, with step h, to erfc x = (2x/π)·∫₀^∞ exp(−x² − t²)/(x² + t²) dt:
//
//	erfc x ≈ (2hx/π)·exp(−x²)·Σ_k exp(−t_k²)/(x² + t_k²) + 2/(1 + exp(2πx/h)),   t_k = (k + ½)h.
//
// The last term is the residue of the pole at t = ix. With it, the rule's error is about exp(−π²/h²).
func (g *graph) erfc(x string) string {
	const (
		h     = 0.5 // The error is then 7e-18.
		terms = 12  // The first that is left out has exp(−t²) = 1e-17.
	)
	square := g.square(x)
	sum := g.Scalar(0)
	for k := range terms {
		t := (float64(k) + 0.5) * h
		sum = g.Op("Add", sum, g.Op("Div", g.Scalar(math.Exp(-t*t)), g.plus(square, t*t)))
	}
	factor := g.Op("Mul", g.times(x, 2*h/math.Pi), g.Op("Exp", g.Op("Neg", square)))
	residue := g.logistic(2, g.times(x, -2*math.Pi/h))
	return g.Op("Add", g.Op("Mul", factor, sum), residue)
}
