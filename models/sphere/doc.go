// Package sphere turns sigmoid units into radial ones and back, after Maruyama,
// Girosi and Poggio (1992), A.I. Memo 1291. Everything here rests on
//
//	|x − t|² = 1 + |t|² − 2x·t   for |x| = 1.
//
// The identities, for one unit:
//
//	sigmoid.go   a sigmoid as a radial unit, exactly
//	gaussian.go  a Gaussian as a sigmoid, and an exponential unit as a Gaussian
//	gap.go       how far a radial sigmoid's profile is from a Gaussian's
//
// The memo's sums of Gaussians for a sigmoid's whole profile, with no constant. Package match fits them where rows lie.
//
//	samples.go  the weighted points at which they are fitted
//	any_profile.go  those of another activation, for the explorer
//	heights.go  least squares for their heights
//	scales.go   the search for their scales
//	sum.go      the sum
//
// Whole networks, of any activation:
//
//	place.go        a layer with its inputs on the sphere
//	forms.go        the list of conversions
//	convert.go      a conversion, layer by layer
//	rewrite.go      its steps within a layer
//	replacement.go  what each form makes of one unit
//	report.go       its refusals and notes
package sphere
