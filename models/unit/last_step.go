package unit

import "basislab/models/formula"

// lastStep is the function g that a hand-written kind applies last.
type lastStep struct {
	at func(z float64) float64
	// apply sets z ← g(z).
	apply func(z []float64)
	// chain multiplies gradient by g′(z), given the values g(z).
	chain func(gradient, values []float64)
}

var (
	logistic    = lastStep{at: formula.OpLogistic.At, apply: formula.OpLogistic.Apply, chain: formula.ChainLogistic}
	exponential = lastStep{at: formula.OpExp.At, apply: formula.OpExp.Apply, chain: formula.ChainExp}
	identity    = lastStep{
		at:    func(z float64) float64 { return z },
		apply: func([]float64) {},
		chain: func(_, _ []float64) {},
	}
)
