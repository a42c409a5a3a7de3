package simd

// AddExp sets dst ← dst + height·exp(scale·(x − shift)), with the bounds of [Exp].
func AddExp(dst, x []float64, height, scale, shift float64) {
	x = x[:len(dst)]
	switch {
	case !accelerated:
		for i, v := range x {
			dst[i] += height * boundedExp(scale*(v-shift))
		}
	case hasAVX512 && len(x) > 0:
		addWideExp(len(x), &dst[0], &x[0], height, scale, shift)
	default:
		addNarrowExp(dst, x, height, scale, shift)
	}
}

// addNarrowExp calls the AVX2 kernels directly, which keeps its buffer on the stack.
func addNarrowExp(dst, x []float64, height, scale, shift float64) {
	var terms [256]float64
	for from := 0; from < len(x); from += len(terms) {
		n := copy(terms[:], x[from:])
		for i := range n {
			terms[i] -= shift
		}
		exp(n, &terms[0], scale)
		addScaled(n, &dst[from], &terms[0], height)
	}
}
