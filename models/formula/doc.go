// Package formula holds the expression trees in which unit kinds state their
// formulas, and evaluates and differentiates them.
//
// A formula gives the value of one unit at one row. The sigmoid σ(Σ_j w_j·x_j + θ) is
//
//	Logistic(Add(Sum(Mul(Param("w"), Feature)), Param("theta")))
//
// Inside [Sum], [Feature] and the parameters that have a value for each input
// stand for the term of one input.
//
//	expr.go       the tree and its constructors
//	functions.go  the functions of one argument, each beside its derivative
//	activations.go  those that other programs' networks have
//	tape.go       a formula compiled for a block of rows
//	forward.go    its values
//	backward.go   its derivatives, in reverse mode
//
// The exports in models/export and the pages in web write formulas out by
// walking the tree, so they know no kind. A new kind needs no change in them; a
// new [Op] needs a spelling in each.
package formula
