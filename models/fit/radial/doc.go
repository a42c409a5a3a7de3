// Package radial holds the recipes whose units are functions of a distance.
//
// Some put a unit on each row:
//
//	rbf.go            the interpolating Gaussian RBF network
//	spline.go         the thin-plate spline
//	gp.go             the Gaussian process
//	kernel.go         the linear system that those three share
//	windows.go        Parzen windows and nearest neighbours
//
// Some place fewer Gaussians, and fit only their output weights:
//
//	fixed_centres.go  the search over sizes, widths and ridges that they share
//	clusters.go       centres from k-means, or from a mixture
//	ols.go            centres from orthogonal least squares
//	tree.go           centres from a regression tree
//	two_stage.go      k-means Gaussians, then sigmoids on what they leave
//
// The rest train every weight:
//
//	moving_centres.go GRBF, HyperBF and the multiscale network
//
// shared.go has the few helpers that they have in common.
package radial
