// Package audit asks of each hidden layer of a network whether its units are Gaussians where some rows lie,
// and what it would cost to take them for such.
//
//	report.go   what an audit finds
//	audit.go    its steps, layer by layer
//	sphere.go   why a layer's inputs lie on a sphere, and how nearly
//	units.go    each unit's errors
//	verdict.go  its verdict, and the summary of a layer
//	card.go     what a page needs to draw a unit, and the rows near it
//	control.go  the same layer with untrained weights
//	cost.go     the task with every unit replaced, on rows that did not fit the replacements
//	head.go     a softmax as a normalised Gaussian classifier
package audit
