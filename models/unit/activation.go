package unit

import "basislab/models/formula"

// activation is the function g that a hand-written kind applies last.
type activation struct {
	at func(z float64) float64
	// apply sets z ← g(z).
	apply func(z []float64)
	// chain multiplies gradient by g′(z), given the values g(z).
	chain func(gradient, values []float64)
}

var (
	logistic    = activation{at: formula.OpLogistic.At, apply: formula.OpLogistic.Apply, chain: formula.ChainLogistic}
	exponential = activation{at: formula.OpExp.At, apply: formula.OpExp.Apply, chain: formula.ChainExp}
	identity    = activation{
		at:    func(z float64) float64 { return z },
		apply: func([]float64) {},
		chain: func(_, _ []float64) {},
	}
)
