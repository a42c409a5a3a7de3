// Package unit holds the kinds of hidden unit, and the blocks in which a network keeps them.
//
// A [Kind] supplies a unit's mathematics and names its parameters, as a list of
// [Field]. A [Block] is some units of one kind with their parameters. A [Shape]
// describes one unit to whatever draws or measures it.
//
//	kind.go, block.go, shape.go  those three types
//	registry.go                  the list of kinds
//	derived.go, coordinates.go   kinds that are given by a formula alone
//	last_step.go                 the last step of the kinds that are written by hand
//	activation.go, activated.go  ReLU, GELU and their like, and the four kinds that each makes
//	ridges.go                    any of those, or a sigmoid, as an activation and its arguments
//
// Every other file holds one kind, or a few that are closely related. The
// default fit uses those of ridge.go and gaussian.go.
//
// # Adding a kind
//
// Write one file, and add the kind to [Kinds] in registry.go. Model files,
// exports, pages, plots and the privacy check then serve it, and contract_test.go
// checks its derivatives, formula and shape. For a fit to use it, a recipe in
// models/fit must choose it and give its units their starting values.
//
// Most kinds are a profile over a coordinate, given to derive, which differentiates
// the formula. This is all that the unit 1 − exp(−½ s²|x − t|²) would need:
//
//	var Well Kind = derive(
//		description{name: "well", label: "well", family: OtherFamily},
//		roundDistance(ownScale),
//		func(square formula.Expr) formula.Expr { return formula.Sub(formula.Constant(1), bell(square)) },
//	)
//
// coordinates.go has the common coordinates. A kind in which fits spend their time
// implements [Kind] by hand, as gaussian.go does.
package unit
