package plot

import (
	"math"
	"testing"
)

const gridSize = 21

func onGrid(f func(x, y float64) float64) []float64 {
	var values []float64
	for y := range gridSize {
		for x := range gridSize {
			values = append(values, f(float64(x), float64(y)))
		}
	}
	return values
}

func length(segments Segments) float64 {
	total := 0.0
	for _, s := range segments {
		total += math.Hypot(float64(s[2]-s[0]), float64(s[3]-s[1]))
	}
	return total
}

func TestAContourFollowsACircleAndStopsAtTheMargin(t *testing.T) {
	const radius = 6.3
	outside := func(x, y float64) float64 { return math.Hypot(x-9.5, y-11) - radius }
	rightHalf := func(x, _ float64) float64 { return x - 9.5 }

	whole := ZeroContour(onGrid(outside), nil, gridSize)
	if math.Abs(length(whole)/(2*math.Pi*radius)-1) > 0.005 {
		t.Errorf("the circle's length is %v", length(whole))
	}
	half := ZeroContour(onGrid(outside), onGrid(rightHalf), gridSize)
	if math.Abs(length(half)/(math.Pi*radius)-1) > 0.005 {
		t.Errorf("the half circle's length is %v", length(half))
	}
	for _, s := range half {
		x := float64(s[2])
		y := float64(s[3])
		if math.Abs(outside(x, y)) > 0.03 || rightHalf(x, y) < 0 {
			t.Errorf("(%v, %v) is not on the half circle", x, y)
		}
	}
}
