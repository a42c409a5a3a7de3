// Package train holds the numerical methods that the recipes share, each
// written once. They work on a [Problem], and leave all that depends on the
// kind of target to its likelihood.
//
//	problem.go    the rows: features, targets, weights and groups
//	split.go      held-out rows and folds, which keep groups whole
//	objective.go  a network's loss, gradient and Gauss-Newton model
//	prior.go      the Gaussian prior on the weights
//	refine.go     training under a fixed prior, by Levenberg-Marquardt
//	descent.go    the same by L-BFGS, for a large network
//	adam.go       the same by Adam, for a wide or a sparse one
//	trainer.go    training the weights and the prior together
//	evidence.go   Laplace's evidence, MacKay's update and the estimated risk
//	outputs.go    training output weights alone
//	normal.go     the normal equations of ridge regression
//	ridge.go      ridge regression, with the ridge chosen by leave-one-out error
//	dual.go       its dual form, for more features than rows
//	leaveout.go   leave-one-out and leave-group-out residuals
//	surgeon.go    Optimal Brain Surgeon
//	start.go      random sigmoids, from which several recipes start
//	moments.go    means and variances of a matrix's rows
//
// As everywhere in the engine, a row of the user's table is a column of a matrix.
package train
