package main

import (
	. "github.com/mmcloughlin/avo/build"
)

// adam emits simd.AdamStep.Apply, whose plain loop has the same steps in the same order.
func adam() {
	beginKernel("adam", "func(n int, params, means, squares, gradient, slopes *float64, "+
		"perRow, trace, meanPace, squarePace, meanFactor, rate, floor float64)")
	params := integer("params")
	means := integer("means")
	squares := integer("squares")
	gradient := integer("gradient")
	slopes := integer("slopes")
	perRow := broadcast("perRow")
	trace := broadcast("trace")
	meanPace := broadcast("meanPace")
	squarePace := broadcast("squarePace")
	meanFactor := broadcast("meanFactor")
	rate := broadcast("rate")
	floor := broadcast("floor")
	zero := zeros(1)[0]

	eachGroup(func(g group) {
		slope := g.load(gradient)
		VFMADD213PD(trace, perRow, slope)

		change := YMM()
		mean := g.load(means)
		VSUBPD(mean, slope, change)
		VFMADD231PD(change, meanPace, mean)
		g.store(mean, means)

		square := g.load(squares)
		VFMSUB213PD(square, slope, slope)
		VFMADD231PD(slope, squarePace, square)
		g.store(square, squares)

		stride := YMM()
		VSQRTPD(square, stride)
		VADDPD(floor, stride, stride)
		VDIVPD(stride, rate, stride)

		weight := g.load(params)
		VMULPD(meanFactor, mean, mean)
		VFNMADD231PD(stride, mean, weight)

		threshold := g.load(slopes)
		VMULPD(stride, threshold, threshold)
		shrinkage := YMM()
		VSUBPD(threshold, zero, shrinkage)
		VMAXPD(weight, shrinkage, shrinkage)
		VMINPD(threshold, shrinkage, shrinkage)
		VSUBPD(shrinkage, weight, weight)
		g.store(weight, params)
	})
	endKernel()
}
