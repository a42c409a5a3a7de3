package views

import (
	"math"
	"slices"
	"testing"
)

func TestASplitDividesOneRegionAlone(t *testing.T) {
	p := newPartition(4)
	p.split(0, []float64{-2, -1, 1, 2})
	p.split(1, []float64{0.5, -0.5, -1.5, -2.5})
	if !slices.Equal(p.ofPoint, []int{1, 2, 0, 0}) {
		t.Errorf("the regions are %v", p.ofPoint)
	}
	for region, margins := range p.margins {
		for point, margin := range margins {
			if (margin > 0) != (p.ofPoint[point] == region) {
				t.Errorf("point %d, of region %d, has margin %v in region %d", point, p.ofPoint[point], margin, region)
			}
		}
	}
}

func TestAReplayEndsWithTheFinishedNetwork(t *testing.T) {
	s := exampleSource(t, "curve")
	replay, err := s.Replay(Cut{})
	if err != nil {
		t.Fatal(err)
	}
	last := replay.Steps[len(replay.Steps)-1]
	if last.Kind != "done" || len(last.State.Units) != s.Summary.Units {
		t.Fatalf("the last step is %+v", last)
	}
	// The example is small enough for the sample to be all its training rows.
	want := *s.Summary.Metrics.Train.RMSE
	if math.Abs(float64(last.State.Error/want)-1) > 1e-9 {
		t.Errorf("its error is %v, and the run's %v", last.State.Error, want)
	}
}
