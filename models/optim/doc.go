// Package optim minimises smooth costs. It knows residuals, Jacobians and
// gradients, and nothing of networks.
//
//	problem.go    what Levenberg-Marquardt asks of a cost
//	lm.go         the Levenberg-Marquardt loop, and its damping
//	linearise.go  when JᵀJ is formed, in which precision, and over which parameters
//	normal.go     the normal equations: their sums over the rows, and their solution
//	posterior.go  the inverse Hessian, for evidence, variances and leverages
//	lbfgs.go      L-BFGS, for costs with too many parameters for JᵀJ
package optim
