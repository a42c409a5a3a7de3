package export

// This file takes a layer apart in the same way for every format.

import (
	"slices"

	"basislab/models"
	"basislab/models/formula"
	"basislab/models/unit"
)

// sphereStep is one step of a map to the sphere. Each format spells the steps, and none knows the maps.
type sphereStep struct {
	action sphereAction
	number float64
}

type sphereAction int

const (
	subtractMean     sphereAction = iota // x − mean(x)
	divideByNumber                       // x/number
	divideByLength                       // x/max(|x|, number)
	divideByRoot                         // x/√(|x|² + number)
	appendCoordinate                     // x, and then √max(1 − |x|², 0)
)

// leastLength keeps a row of zeros from being divided by zero, and changes no other row.
const leastLength = 1e-300

// sphereSteps lists the steps of [models.Sphere.Apply]. A nil map has none.
func sphereSteps(s *models.Sphere) []sphereStep {
	if s == nil {
		return nil
	}
	if s.Map == models.LayerNorm {
		return []sphereStep{{action: subtractMean}, normalisingStep(s)}
	}
	if s.Normalises() {
		return []sphereStep{normalisingStep(s)}
	}
	steps := []sphereStep{{divideByNumber, s.Radius}}
	if s.Map == models.Lift {
		steps = append(steps, sphereStep{action: appendCoordinate})
	}
	// The clamp comes last. A clamped row's |x|² is 1 only to 1e-16, which the lift's root would make 1e-8.
	if s.Clamp {
		steps = append(steps, sphereStep{divideByLength, 1})
	}
	return steps
}

func normalisingStep(s *models.Sphere) sphereStep {
	if s.Map == models.Normalise || s.Epsilon == 0 {
		return sphereStep{divideByLength, max(s.Epsilon, leastLength)}
	}
	return sphereStep{divideByRoot, s.Epsilon}
}

// readout is the map from a network's units to its outputs.
func readout(n models.Network) *models.Affine {
	return &models.Affine{Weights: n.Weights, Bias: n.Bias}
}

func isNonZero(v float64) bool { return v != 0 }

func hasBias(a *models.Affine) bool { return slices.ContainsFunc(a.Bias, isNonZero) }

// kindsOf lists the kinds of a model's units, each once.
func kindsOf(m *models.Model) (kinds []unit.Kind) {
	for _, layer := range m.Layers() {
		for _, b := range layer.Network.Blocks {
			if !slices.Contains(kinds, b.Kind) {
				kinds = append(kinds, b.Kind)
			}
		}
	}
	return kinds
}

// contains reports whether a formula has a node that passes a test.
func contains(e formula.Expr, test func(formula.Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(arg formula.Expr) bool { return contains(arg, test) })
}

func hasOp(e formula.Expr, op formula.Op) bool {
	return contains(e, func(node formula.Expr) bool { return node.Op == op })
}

// squaredLengthOf recognises Σ_j param_j², which needs no loop over the features and is the same for every row.
func squaredLengthOf(e formula.Expr) (param string, ok bool) {
	if e.Op != formula.OpSumInputs || e.Args[0].Op != formula.OpSquare {
		return "", false
	}
	base := e.Args[0].Args[0]
	return base.Name, base.Op == formula.OpParam
}

// fieldOf returns the field that a kind's formula names.
func fieldOf(kind unit.Kind, name string) unit.Field {
	fields := kind.Fields()
	return fields[slices.IndexFunc(fields, func(f unit.Field) bool { return f.Name == name })]
}
