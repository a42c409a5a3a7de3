package explorer

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestTheExactTwinsCoincide(t *testing.T) {
	lines := partAt(t, "reverse", "offset=0.6&scale=3").Lines
	for _, key := range []string{"projected", "exponential"} {
		if !floats.EqualApprox(curve(lines[key], 0), curve(lines[key], 1), 1e-12) {
			t.Errorf("the curves of %s differ by %v", key, largestDifference(lines[key]))
		}
	}
}

func TestASigmoidMatchesAGaussianToTheDigitsAskedFor(t *testing.T) {
	for _, digits := range []float64{1, 3, 6} {
		got := largestDifference(partAt(t, "reverse", fmt.Sprint("digits=", digits)).Lines["imitated"])
		want := math.Pow(10, -digits)
		if got > want*(1+1e-6) || got < 0.9*want {
			t.Errorf("for %v digits the curves differ by %v", digits, got)
		}
	}
}

func TestTheRingsOfBothGaussiansMeetOnTheCircle(t *testing.T) {
	rings := partAt(t, "reverse", "offset=0.8&spare=1.5").Rings
	if len(rings) != 2*len(ringAngles) || rings[0].Centre == rings[1].Centre {
		t.Fatalf("the rings are %+v", rings)
	}
	for i, ring := range rings {
		point := onCircle(ringAngles[i/2], 1)
		distance := math.Hypot(point[0]-float64(ring.Centre), point[1])
		if math.Abs(distance-float64(ring.Radius)) > 1e-12 || ring.Stretched != (i%2 == 1) {
			t.Errorf("%+v has its point at a distance of %v", ring, distance)
		}
	}
}
