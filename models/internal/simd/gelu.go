package simd

import "math"

// The normal distribution function Φ is held as a Taylor polynomial of degree 7 at each of some evenly spaced nodes.
// The remainder is below the rounding error, and beyond the last nodes Φ is 0 or 1 to double precision.
const (
	nodesPerUnit = 32
	lastNode     = 8.5
	normalTerms  = 8
	normalNodes  = 2*lastNode*nodesPerUnit + 1
)

var normalTable = newNormalTable()

// newNormalTable uses Φ⁽ᵏ⁺¹⁾(z) = (−1)ᵏ·Heₖ(z)·Φ′(z), for the Hermite polynomials Heₖ₊₁ = z·Heₖ − k·Heₖ₋₁.
func newNormalTable() *[normalNodes][normalTerms]float64 {
	table := new([normalNodes][normalTerms]float64)
	for node := range table {
		z := float64(node)/nodesPerUnit - lastNode
		coefficients := &table[node]
		coefficients[0] = math.Erfc(-z/math.Sqrt2) / 2
		factor := math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi)
		previous, hermite := 0.0, 1.0
		for k := range len(coefficients) - 1 {
			coefficients[k+1] = factor * hermite
			factor /= -float64(k + 2)
			next := z*hermite - float64(k)*previous
			previous, hermite = hermite, next
		}
	}
	return table
}

// GELU sets x ← x·Φ(x). It is several times as fast as math.Erfc, and is the same in both forms.
func GELU(x []float64) {
	table := normalTable
	for i, z := range x {
		if !(math.Abs(z) < lastNode) {
			x[i] = max(z, 0)
			continue
		}
		node := int((z+lastNode)*nodesPerUnit + 0.5)
		d := z - (float64(node)/nodesPerUnit - lastNode)
		c := &table[node]
		square := d * d
		low := c[0] + d*c[1] + square*(c[2]+d*c[3])
		high := c[4] + d*c[5] + square*(c[6]+d*c[7])
		x[i] = z * (low + square*square*high)
	}
}
