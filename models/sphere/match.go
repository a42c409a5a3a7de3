package sphere

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// Close is the error, as a share of a unit's standard deviation, within which
// Gaussians are said to match it.
const Close = 0.1

const (
	// sphereGridPoints is how many evenly spaced distances judge a match when there are no rows.
	sphereGridPoints = 4001
	// leastDeviation is for a unit that is all but constant, which any wide Gaussian matches.
	leastDeviation = 1e-6
)

// Side is a sigmoid seen from one of its two centres.
type Side struct {
	Radial
	// Mirrored says that the unit is 1 less this radial form.
	Mirrored bool
	// Squares holds the squared distance from the centre of each point on which a match is judged.
	Squares []float64

	// values is the unit at those points, and deviation their standard deviation.
	values    []float64
	deviation float64
	// samples is what Gaussians are fitted to.
	samples Samples
}

// Match is Gaussians that stand in for a sigmoid.
type Match struct {
	*Side
	Sum
	// Error is the root mean squared error on the side's points, over the unit's standard deviation there.
	Error float64
}

// Placement gives the points at which Gaussians are fitted to a unit, from the
// rows' squared distances to its centre. [OnRows] and [OnNewRows] are two.
type Placement func(sigmoid Radial, squares []float64) Samples

// OnWholeSphere is the [Placement] that ignores the rows.
func OnWholeSphere(sigmoid Radial, _ []float64) Samples {
	return OnSphere(sigmoid.LogC, sigmoid.Lambda)
}

// Sides returns a sigmoid from both its centres. Matches are judged on every
// column of x. If there are none, they are fitted and judged on the whole sphere.
func Sides(sigmoid Ridge, x dense.Matrix, place Placement) ([2]*Side, error) {
	var sides [2]*Side
	if x.Cols == 0 {
		place = OnWholeSphere
	}
	for i, ridge := range []Ridge{sigmoid, sigmoid.Mirror()} {
		radial, err := ridge.Radial()
		if err != nil {
			return sides, err
		}
		side := &Side{Radial: radial, Mirrored: i == 1}
		side.judgeOn(x)
		side.samples = place(side.Radial, side.Squares)
		sides[i] = side
	}
	return sides, nil
}

// SquaresOf returns the squared distance of each column of x from the unit's centre, which lies on the sphere: 2 − 2x·t.
func (r Radial) SquaresOf(x dense.Matrix) []float64 {
	squares := dense.New(1, x.Cols)
	squares.Fill([]float64{2})
	squares.AddProduct(1, dense.From(1, x.Rows, dense.Scaled(-2, r.Centre)), x)
	return squares.Data
}

// judgeOn sets the points on which matches are judged, and the unit's values there.
func (s *Side) judgeOn(x dense.Matrix) {
	if x.Cols > 0 {
		s.Squares = s.SquaresOf(x)
	} else {
		distances := floats.Span(make([]float64, sphereGridPoints), 0, diameter)
		s.Squares = floats.MulTo(distances, distances, distances)
	}
	s.values = dense.Scaled(-s.Lambda, s.Squares)
	floats.AddConst(-s.LogC, s.values)
	simd.Logistic(s.values)
	s.deviation = max(stat.PopStdDev(s.values, nil), leastDeviation)
}

// errorOf returns a sum's [Match.Error].
func (s *Side) errorOf(sum Sum) float64 {
	var gaussianBuffer, residualBuffer [dense.BlockSize]float64
	total := 0.0
	for from, to := range dense.Blocks(len(s.Squares)) {
		gaussian := gaussianBuffer[:to-from]
		residuals := residualBuffer[:to-from]
		copy(residuals, s.values[from:to])
		for j, scale := range sum.Scales {
			copy(gaussian, s.Squares[from:to])
			simd.Exp(gaussian, -scale)
			simd.AddScaled(residuals, gaussian, -sum.Heights[j])
		}
		total += simd.Dot(residuals, residuals)
	}
	return math.Sqrt(total/float64(len(s.Squares))) / s.deviation
}

// Matches yields the best match by one Gaussian, then by at most two, and so on
// up to the given number. A larger sum takes the place of a smaller one only if
// it is closer both where it was fitted and where it is judged, so the errors never rise.
func Matches(sides [2]*Side, most int) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		var best Match
		for count := 1; count <= most; count++ {
			match := closerSide(sides, count)
			isCloser := match.SquaredError < best.SquaredError && match.Error < best.Error
			if count == 1 || isCloser {
				best = match
			}
			if !yield(best) {
				return
			}
		}
	}
}

// closerSide fits so many Gaussians from each side, and judges the closer fit.
func closerSide(sides [2]*Side, count int) Match {
	var best Match
	for _, side := range sides {
		sum := side.samples.WithRatio(count, side.Lambda)
		if best.Side == nil || sum.SquaredError < best.SquaredError {
			best = Match{Side: side, Sum: sum}
		}
	}
	best.Error = best.errorOf(best.Sum)
	return best
}
