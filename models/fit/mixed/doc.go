// Package mixed measures the errors that rows share: those of one subject, or of neighbouring days. It is the linear
// mixed model
//
//	y = Φ·w + shared + independent,  with an error covariance of σ²·V,
//
// over a fixed basis Φ that is flexible enough for a smooth effect not to be taken for a shared error.
//
//	dependence.go   which rows may share errors, and the covariances V to choose from
//	intercepts.go   V for a random intercept in each group
//	drift.go        V for an error that drifts through time
//	basis.go        Φ: lines, bends and a few sigmoids
//	estimate.go     the choice of V and w by the evidence
//	offsets.go      each group's own intercept, for a finished network
//
// Package fit uses it to give any recipe rows that behave as independent ones do.
package mixed
