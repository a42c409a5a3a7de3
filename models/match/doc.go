// Package match finds what can stand in for a ridge unit φ(z), z = w·x + θ, where some rows lie:
// a constant, a line, or a constant and some Gaussians on the unit's own centre.
//
// On the unit sphere z = θ + |w| − λr², where r is the distance from the centre w/|w| and λ = |w|/2.
// So the Gaussian exp(−s·r²) is a multiple of exp(rate·z), with s = rate·λ, and all the work is in
// the one coordinate z. A negative rate is a Gaussian on the antipode, −w/|w|.
//
// A gated unit φ(z)·y keeps its factor y, which is radial already, and Gaussians stand in for φ.
//
//	units.go   a layer's ridge units, and the scan that brings each to the rows
//	inputs.go  the rows of such a scan
//	rows.go    one unit on the rows: its line, and the error of what stands in for it
//	points.go  the weighted points at which Gaussians are fitted
//	search.go  the search for their rates
//	comb.go    least squares for their heights
//	sum.go     the result, and a bound on its error
package match
