package simd

import "math"

// AdamStep is one step of Adam, followed by soft thresholding.
type AdamStep struct {
	// PerRow scales the gradient.
	PerRow float64
	// The moving averages of the gradient and of its square go these shares of the way to the new values.
	MeanPace, SquarePace float64
	// A parameter's stride is Rate/(√square + Floor), and it moves by that times MeanFactor·mean. Rate must be positive.
	MeanFactor, Rate, Floor float64
}

// adamTrace keeps the averages of a gradient of 0 from becoming subnormal numbers, which are slow.
const adamTrace = 1e-30

// Apply moves the averages and the parameters. Each parameter then shrinks by its stride times its slope, but not past 0.
func (s AdamStep) Apply(params, means, squares, gradient, slopes []float64) {
	n := len(params)
	means, squares, gradient, slopes = means[:n], squares[:n], gradient[:n], slopes[:n]
	if accelerated && n > 0 {
		adam(n, &params[0], &means[0], &squares[0], &gradient[0], &slopes[0],
			s.PerRow, adamTrace, s.MeanPace, s.SquarePace, s.MeanFactor, s.Rate, s.Floor)
		return
	}
	for i, weight := range params {
		g := s.PerRow*gradient[i] + adamTrace
		means[i] += s.MeanPace * (g - means[i])
		squares[i] += s.SquarePace * (g*g - squares[i])
		stride := s.Rate / (math.Sqrt(squares[i]) + s.Floor)
		weight -= stride * s.MeanFactor * means[i]
		threshold := stride * slopes[i]
		params[i] = weight - min(max(weight, -threshold), threshold)
	}
}
