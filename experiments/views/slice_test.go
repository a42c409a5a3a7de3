package views

import (
	"math"
	"slices"
	"testing"
)

func mustSlice(t *testing.T, s *Source, cut Cut) *Slice {
	t.Helper()
	slice, err := s.Slice(cut)
	if err != nil {
		t.Fatal(err)
	}
	return slice
}

// The curve example runs from 0 to 10, and its peak has height 1.5 at 2.
func TestSwitchingAUnitOffRemovesItAlone(t *testing.T) {
	const (
		atTwo   = curvePoints / 5
		atEight = 4 * curvePoints / 5
	)
	s := exampleSource(t, "curve")
	peak := peakCard(t, s).Number
	on := mustSlice(t, s, Cut{})
	off := mustSlice(t, s, Cut{Off: []int{peak}})
	drop := func(point int) float64 { return float64(on.Answers[0][point] - off.Answers[0][point]) }

	if math.Abs(drop(atTwo)-1.5) > 0.15 || math.Abs(drop(atEight)) > 1e-3 {
		t.Errorf("the curve drops by %v at the peak, and by %v far from it", drop(atTwo), drop(atEight))
	}
	if on.Territory[atTwo] != peak || slices.Contains(off.Territory, peak) {
		t.Errorf("unit %d should hold the peak while it is on, and nothing once it is off", peak)
	}
	if off.Error < 2*off.FullError {
		t.Errorf("the error goes from %v to only %v", off.FullError, off.Error)
	}
}

// The surface example runs from −10 to 10. It has a cluster of width 1.6 at (−6, −5), on a slope centred on x + y = 0.
func TestOutlinesLieAtHalfHeight(t *testing.T) {
	slice := mustSlice(t, exampleSource(t, "surface"), Cut{})
	distances := map[string]func(x, y float64) float64{
		"circle": func(x, y float64) float64 { return math.Hypot(x+6, y+5) - 1.6*math.Sqrt(2*math.Ln2) },
		"line":   func(x, y float64) float64 { return x + y },
	}
	for name, distance := range distances {
		if !slices.ContainsFunc(slice.Units, func(u SliceUnit) bool { return follows(u, distance) }) {
			t.Errorf("no outline follows the %s", name)
		}
	}
}

// follows reports whether a unit has a long outline, all of it close to a curve.
func follows(u SliceUnit, distance func(x, y float64) float64) bool {
	inUserUnits := func(step Float) float64 { return -10 + 20*float64(step)/(surfaceSide-1) }
	for _, segment := range u.Outline {
		if math.Abs(distance(inUserUnits(segment[0]), inUserUnits(segment[1]))) > 0.25 {
			return false
		}
	}
	return len(u.Outline) > 20
}
