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
// Sums of Gaussians that match a sigmoid:
//
//	samples.go, rows.go  the weighted points at which they are fitted: on the sphere, or where rows lie
//	heights.go           least squares for their heights
//	scales.go            the search for their scales
//	sum.go               the sum, and a bound on its error
//	match.go             the better of a sigmoid's two centres, and the error on the rows
//	tally.go             the counts of an audit
//
// Whole networks:
//
//	place.go        a model with its inputs on the sphere
//	forms.go        the list of conversions
//	replacement.go  what each conversion makes of one unit
//	convert.go      the steps of a conversion
//	report.go       its refusals and notes
package sphere
