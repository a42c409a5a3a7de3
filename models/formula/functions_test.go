package formula

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats/scalar"
)

func TestEachFunctionAgreesWithItsVectorFormAndItsDerivative(t *testing.T) {
	z := []float64{0.1, 0.5, 1, 2.5, 4}
	for _, op := range []Op{OpSquare, OpExp, OpLogistic, OpLog, OpSine} {
		values := slices.Clone(z)
		op.Apply(values)
		gradient := slices.Repeat([]float64{3}, len(z))
		functions[op].chain(gradient, z, values)
		for i, at := range z {
			if !scalar.EqualWithinAbsOrRel(values[i], op.At(at), 1e-14, 1e-14) {
				t.Errorf("operation %d at %v: %v in a vector, and %v alone", op, at, values[i], op.At(at))
			}
			want := 3 * fd.Derivative(op.At, at, &fd.Settings{Formula: fd.Central})
			if !scalar.EqualWithinAbsOrRel(gradient[i], want, 1e-8, 1e-8) {
				t.Errorf("operation %d at %v: the gradient is %v, want %v", op, at, gradient[i], want)
			}
		}
	}
}
