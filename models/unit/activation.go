package unit

import (
	"math"
	"slices"

	"basislab/models/formula"
)

// Activation is the function φ of a unit that an MLP or a transformer has, with the four kinds that it makes.
type Activation struct {
	// Name is what files and reports call it, and Label what prose does.
	Name, Label string

	// Ridge is the kind φ(w·x + θ), and Radial its form on the sphere, φ(z₀ − λD).
	Ridge, Radial Kind
	// Gated is φ(w·x + θ)·(v·x + η), and RadialGated its form φ(z₀ − λD)·(y₀ − κD′), on two centres.
	Gated, RadialGated Kind

	// of applies φ to an expression, and apply to each element in place. Neither knows α.
	of    func(formula.Expr) formula.Expr
	apply func(z []float64)
	// curvature bounds |φ″|, and kink the jump of φ′ at 0, before α is allowed for.
	curvature, kink float64
	// hasAlpha marks a φ whose values below zero are multiplied by the unit's field alpha.
	hasAlpha bool
}

// The activations. The bounds on their curvature are rounded up.
var (
	Logistic  = withKinds(Activation{Name: "sigmoid", Label: "sigmoid", curvature: 0.0963}, formula.OpLogistic)
	Tanh      = withKinds(Activation{Name: "tanh", Label: "tanh", curvature: 0.77}, formula.OpTanh)
	ReLU      = withKinds(Activation{Name: "relu", Label: "ReLU", kink: 1}, formula.OpRectify)
	LeakyReLU = withKinds(Activation{Name: "leaky_relu", Label: "leaky ReLU", kink: 1, hasAlpha: true})
	ReLU2     = withKinds(Activation{Name: "relu2", Label: "squared ReLU", curvature: 2}, formula.OpRectify, formula.OpSquare)
	ELU       = withKinds(Activation{Name: "elu", Label: "ELU", curvature: 1, kink: 1, hasAlpha: true}, formula.OpELU)
	GELU      = withKinds(Activation{Name: "gelu", Label: "GELU", curvature: 0.8}, formula.OpGELU)
	GELUTanh  = withKinds(Activation{Name: "gelu_tanh", Label: "tanh-GELU", curvature: 0.8}, formula.OpGELUTanh)
	SiLU      = withKinds(Activation{Name: "silu", Label: "SiLU", curvature: 0.5}, formula.OpSiLU)
	Softplus  = withKinds(Activation{Name: "softplus", Label: "softplus", curvature: 0.25}, formula.OpSoftplus)
)

// Activations lists them all.
var Activations = []*Activation{Logistic, Tanh, ReLU, LeakyReLU, ReLU2, ELU, GELU, GELUTanh, SiLU, Softplus}

// ActivationNamed returns the activation of a name, or nil.
func ActivationNamed(name string) *Activation {
	at := slices.IndexFunc(Activations, func(a *Activation) bool { return a.Name == name })
	if at < 0 {
		return nil
	}
	return Activations[at]
}

// withKinds completes an activation that applies some operations in turn.
func withKinds(a Activation, operations ...formula.Op) *Activation {
	a.of = func(z formula.Expr) formula.Expr {
		for _, op := range operations {
			z = formula.Expr{Op: op, Args: []formula.Expr{z}}
		}
		return z
	}
	a.apply = func(z []float64) {
		for _, op := range operations {
			op.Apply(z)
		}
	}
	a.Ridge = newActivated(&a, "", "", projectionArgument)
	a.Radial = newActivated(&a, "radial-", "radial ", radialArgument)
	a.Gated = newActivated(&a, "gated-", "gated ", projectionArgument, upProjectionArgument)
	a.RadialGated = newActivated(&a, "radial-gated-", "radial gated ", radialArgument, upRadialArgument)
	if a.Name == Sigmoid.Name() { // Fits train these two, so they are written by hand.
		a.Ridge, a.Radial = Sigmoid, RadialSigmoid
	}
	return &a
}

// Kinds lists its four kinds.
func (a *Activation) Kinds() []Kind { return []Kind{a.Ridge, a.Radial, a.Gated, a.RadialGated} }

// HasAlpha reports whether each unit has a factor α on its values below zero, as a leaky ReLU has.
func (a *Activation) HasAlpha() bool { return a.hasAlpha }

// IsSymmetric reports whether φ(z) + φ(−z) is constant, so that a unit has a second centre at its antipode.
func (a *Activation) IsSymmetric() bool { return a == Logistic || a == Tanh }

// Apply sets z ← φ(z). alpha is ignored unless the activation has one.
func (a *Activation) Apply(z []float64, alpha float64) {
	a.apply(z)
	if !a.hasAlpha {
		return
	}
	for i, v := range z {
		z[i] = max(v, 0) + alpha*min(v, 0)
	}
}

// At returns φ(z).
func (a *Activation) At(z, alpha float64) float64 {
	value := []float64{z}
	a.Apply(value, alpha)
	return value[0]
}

// Bends bounds |φ″| and the jump of φ′ at 0, for a unit with any α.
func (a *Activation) Bends(alpha float64) (curvature, kink float64) {
	if !a.hasAlpha {
		return a.curvature, a.kink
	}
	return a.curvature * math.Abs(alpha), a.kink * math.Abs(1-alpha)
}

// formulaOf is φ(z). With α it is α·f(z) + (1 − α)·max(0, z), since f(z) = z above zero.
func (a *Activation) formulaOf(z formula.Expr) formula.Expr {
	if !a.hasAlpha {
		return a.of(z)
	}
	alpha := formula.Param(alphaField.Name)
	rest := formula.Sub(formula.Constant(1), alpha)
	return formula.Add(formula.Mul(alpha, a.of(z)), formula.Mul(rest, formula.Rectify(z)))
}
