package mathml

// This file shortens two parts of a formula that would not fit on one line if they were written out.

import (
	"slices"

	"basislab/models/formula"
)

func (t typesetter) abbreviation(e formula.Expr) (string, bool) {
	if centre, ok := sphereDistance(e); ok {
		difference := identifier("x") + minus + identifier(t.kind.Symbol(centre))
		return "<msup><mrow>" + bar + difference + bar + "</mrow><mn>2</mn></msup>", true
	}
	if name, alpha, z, ok := leakyActivation(e); ok {
		return subscript(identifier(name), t.expression(alpha)) + bracket(t.expression(z)), true
	}
	return "", false
}

const bar = `<mo stretchy="false" lspace="0" rspace="0">|</mo>`

// sphereDistance recognises (1 + Σ t_j²) − 2·Σ t_j·x_j, which is |x − t|² on the sphere, and returns the field of t.
func sphereDistance(e formula.Expr) (centre string, ok bool) {
	if e.Op != formula.OpSub || e.Args[1].Op != formula.OpMul {
		return "", false
	}
	centre, ok = e.Args[1].Args[1].Product()
	t := formula.Param(centre)
	lengths := formula.Add(formula.Constant(1), formula.Sum(formula.Square(t)))
	product := formula.Sum(formula.Mul(t, formula.Feature))
	return centre, ok && equal(e, formula.Sub(lengths, formula.Scale(2, product)))
}

// leakyActivation recognises α·f(z) + (1 − α)·ReLU(z), where f is the identity or the ELU.
func leakyActivation(e formula.Expr) (name string, alpha, z formula.Expr, ok bool) {
	if e.Op != formula.OpAdd || e.Args[0].Op != formula.OpMul {
		return "", alpha, z, false
	}
	name = "LeakyReLU"
	alpha = e.Args[0].Args[0]
	z = e.Args[0].Args[1]
	if z.Op == formula.OpELU {
		name = functionNames[formula.OpELU]
		z = z.Args[0]
	}
	rest := formula.Mul(formula.Sub(formula.Constant(1), alpha), formula.Rectify(z))
	return name, alpha, z, equal(e.Args[1], rest)
}

func equal(a, b formula.Expr) bool {
	return a.Op == b.Op && a.Name == b.Name && a.Value == b.Value && slices.EqualFunc(a.Args, b.Args, equal)
}
