package match

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/privacy"
)

// Rows is a unit on some rows.
type Rows struct {
	Unit
	Z, Values []float64
	// Up holds y, and is nil unless the unit is gated.
	Up []float64
}

// Range returns a view of the rows [from, to).
func (r Rows) Range(from, to int) Rows {
	r.Z = r.Z[from:to]
	r.Values = r.Values[from:to]
	if r.Up != nil {
		r.Up = r.Up[from:to]
	}
	return r
}

// sphereRows is how many evenly spaced distances stand for the whole sphere.
const sphereRows = 4001

// OnSphere returns the unit, without any factor y, at evenly spaced distances from its centre to its antipode.
func (u Unit) OnSphere() Rows {
	u.IsGated = false
	z := floats.Span(make([]float64, sphereRows), 0, Diameter)
	for i, distance := range z {
		z[i] = u.ZAt(distance, false)
	}
	return Rows{Unit: u, Z: z, Values: u.Profile(z)}
}

// Diameter is the greatest distance on the unit sphere.
const Diameter = 2

// StandIn is what takes a unit's place.
type StandIn interface {
	// Write writes its value on each row, from the unit's z and y. up is nil unless the unit is gated.
	Write(dst, z, up []float64)
}

// RMSError is the root mean square by which a stand-in differs from the unit.
func (r Rows) RMSError(s StandIn) float64 {
	buffer := buffers.Get().(*[chunkSize]float64)
	defer buffers.Put(buffer)
	total := 0.0
	for from := 0; from < len(r.Z); from += chunkSize {
		part := r.Range(from, min(from+chunkSize, len(r.Z)))
		residuals := buffer[:len(part.Z)]
		s.Write(residuals, part.Z, part.Up)
		simd.AddScaled(residuals, part.Values, -1)
		total += simd.Dot(residuals, residuals)
	}
	return math.Sqrt(total / float64(len(r.Z)))
}

// chunkSize is how many rows stay in the first-level cache, with their buffers.
const chunkSize = 1024

var buffers = sync.Pool{New: func() any { return new([chunkSize]float64) }}

// InverseLengths returns a radius over the length of each column of x, or 0 for a column of zeros. It is nil
// where a direction has so few coordinates that a unit may well point at a row by chance.
func InverseLengths(x dense.Matrix, radius float64) []float64 {
	if x.Rows < privacy.ManyInputs {
		return nil
	}
	inverses := x.ColumnSquares()
	for r, square := range inverses {
		if square > 0 {
			inverses[r] = radius / math.Sqrt(square)
		}
	}
	return inverses
}

// PointsAtARow reports whether w lies along one of the rows, or against it, given their [InverseLengths].
func (r Rows) PointsAtARow(inverseLengths []float64) bool {
	const (
		leastCosine = 1 - 1e-5 // This allows for sums in float32.
		leastNorm   = 1e-6     // Below this share of θ, z has lost the digits of w·x.
	)
	if inverseLengths == nil || r.Norm <= leastNorm*math.Abs(r.Theta) {
		return false
	}
	buffer := buffers.Get().(*[chunkSize]float64)
	defer buffers.Put(buffer)
	for from := 0; from < len(r.Z); from += chunkSize {
		cosines := buffer[:min(chunkSize, len(r.Z)-from)]
		simd.MulAffine(cosines, inverseLengths[from:], r.Z[from:], 1/r.Norm, r.Theta)
		low, high := simd.Extremes(cosines)
		if max(-low, high) > leastCosine {
			return true
		}
	}
	return false
}

// Line is Intercept + Slope·z + UpSlope·y. With no slopes it is a constant.
type Line struct{ Intercept, Slope, UpSlope float64 }

// Write makes it a [StandIn].
func (l Line) Write(dst, z, up []float64) {
	dense.RowVector(dst).Fill([]float64{l.Intercept})
	simd.AddScaled(dst, z, l.Slope)
	if up != nil {
		simd.AddScaled(dst, up, l.UpSlope)
	}
}

// Moments are the means and covariances of z, the unit's value and y, in that order. Those of a y that is absent are 0.
type Moments struct {
	means       [3]float64
	covariances [3][3]float64
}

const ofZ, ofValue, ofUp = 0, 1, 2

// Moments takes the means off before it multiplies, so that a unit that barely varies keeps its digits.
func (r Rows) Moments() Moments {
	series := [][]float64{r.Z, r.Values}
	if r.Up != nil {
		series = append(series, r.Up)
	}
	var m Moments
	rows := float64(len(r.Z))
	for i, values := range series {
		m.means[i] = floats.Sum(values) / rows
	}
	chunks := make([]*[chunkSize]float64, len(series))
	for i := range chunks {
		chunks[i] = buffers.Get().(*[chunkSize]float64)
		defer buffers.Put(chunks[i])
	}
	for from := 0; from < len(r.Z); from += chunkSize {
		for i, values := range series {
			centred := chunks[i][:copy(chunks[i][:], values[from:])]
			floats.AddConst(-m.means[i], centred)
			for j := range i + 1 {
				m.covariances[j][i] += simd.Dot(centred, chunks[j][:]) / rows
			}
		}
	}
	return m
}

// Deviation is the standard deviation of the unit's value.
func (m Moments) Deviation() float64 { return math.Sqrt(m.covariances[ofValue][ofValue]) }

// IsConstant reports whether the unit's value varies by no more than the rounding of its mean.
func (m Moments) IsConstant() bool {
	const rounding = 1e-11 // A sum of a million rows is good to about this.
	return m.Deviation() <= rounding*math.Abs(m.means[ofValue])
}

// ZDeviation is that of z.
func (m Moments) ZDeviation() float64 { return math.Sqrt(m.covariances[ofZ][ofZ]) }

// UpSize is the root mean square of y.
func (m Moments) UpSize() float64 {
	return math.Hypot(m.means[ofUp], math.Sqrt(m.covariances[ofUp][ofUp]))
}

// Constant is the unit's mean.
func (m Moments) Constant() Line { return Line{Intercept: m.means[ofValue]} }

// Line is the unit's least-squares line. It regresses on z, and then on what z leaves of y.
func (m Moments) Line() Line {
	const collinear = 1e-10 // If z leaves less than this share of y's variance, y adds nothing.
	c := m.covariances
	var line Line
	upOnZ := 0.0
	if c[ofZ][ofZ] > 0 {
		line.Slope = c[ofZ][ofValue] / c[ofZ][ofZ]
		upOnZ = c[ofZ][ofUp] / c[ofZ][ofZ]
	}
	leftOfUp := c[ofUp][ofUp] - upOnZ*c[ofZ][ofUp]
	if leftOfUp > collinear*c[ofUp][ofUp] {
		line.UpSlope = (c[ofValue][ofUp] - upOnZ*c[ofZ][ofValue]) / leftOfUp
		line.Slope -= upOnZ * line.UpSlope
	}
	line.Intercept = m.means[ofValue] - line.Slope*m.means[ofZ] - line.UpSlope*m.means[ofUp]
	return line
}
