package sphere

import "math"

// Profile is the radial form scaled to start at 1: (1 + C)/(1 + C·exp(r²)).
func Profile(logC, r float64) float64 {
	if logC > 0 { // Both parts are divided by C, so that nothing overflows.
		return (math.Exp(-logC) + 1) / (math.Exp(-logC) + math.Exp(r*r))
	}
	return (1 + math.Exp(logC)) / (1 + math.Exp(logC+r*r))
}

// Gap is the most by which [Profile] exceeds exp(−r²), over all r: 1/(√(1+C) + √C)².
func Gap(logC float64) float64 {
	root := math.Exp(logC / 2)
	sum := math.Hypot(1, root) + root
	return 1 / sum / sum
}

// WidestAt is the r at which that gap is reached: r² = ln(1 + √(1 + 1/C)).
func WidestAt(logC float64) float64 {
	// Below this, 1/√C is near overflow, and r² = ln(1/√C) to full precision.
	const asymptoticLogC = -1000
	if logC < asymptoticLogC {
		return math.Sqrt(-logC / 2)
	}
	return math.Sqrt(math.Log1p(math.Hypot(1, math.Exp(-logC/2))))
}

// GapOnSphere is the largest gap where r² ≤ 2|w|, which is all that the sphere reaches.
func GapOnSphere(logC, norm float64) float64 {
	widest := WidestAt(logC)
	if widest*widest <= 2*norm {
		return Gap(logC)
	}
	// The gap still grows at the antipode. With u = exp(−r²) it is u(1 − u)/(u + C).
	u := math.Exp(-2 * norm)
	return -math.Expm1(-2*norm) * u / (u + math.Exp(logC))
}

// LogCFor is the ln C whose [Gap] is the given one, between 0 and 1: C = (1 − gap)²/(4·gap).
func LogCFor(gap float64) float64 { return 2*math.Log1p(-gap) - math.Log(4*gap) }
