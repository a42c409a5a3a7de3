package papers

import (
	"strings"
	"testing"
)

// These reports print standard errors over eight training sets, so a deviation here is √8 times the printed spread.

func TestTheRobotArmKeepsItsFigures(t *testing.T) {
	t.Parallel()
	tables := readTables(t, map[*Source]string{puma8: "pumadyn-8nh.csv"})
	r := fullReport(t, pumadyn8, tables, []string{"hybrid", "prbfn2", "linear"}, []string{"128"})
	wantNear(t, r.Cell("hybrid", "128"), known{mean: 0.367, deviation: 0.024})
	wantNear(t, r.Cell("PRBFN2", "128"), known{mean: 0.447, deviation: 0.101})
	wantNear(t, r.Cell("Lin-1", "128"), known{mean: 0.674, deviation: 0.041})
}

func TestTheQuickRobotArmHasOnlyTheSmallSets(t *testing.T) {
	t.Parallel()
	r := quickReport(t, pumadyn8, readTables(t, map[*Source]string{puma8: "pumadyn-8nh.csv"}))
	for column, want := range map[string]int{"64": 2, "128": 2, "512": 0, "1024": 0} {
		got := r.Cell("hybrid", column).Repeats
		if got != want {
			t.Errorf("%s rows: %d sets, want %d", column, got, want)
		}
	}
}

func TestTheStandInKeepsItsFigure(t *testing.T) {
	t.Parallel()
	tables := readTables(t, map[*Source]string{standIn: "pumadyn-32nm.csv"})
	r := fullReport(t, pumadyn32, tables, []string{"hybrid"}, []string{"512"})
	wantNear(t, r.Cell("hybrid", "512"), known{mean: 0.364, deviation: 0.030})
}

func TestAStandInIsLabelled(t *testing.T) {
	t.Parallel()
	r := quickReport(t, pumadyn32, readTables(t, map[*Source]string{standIn: "pumadyn-32nm.csv"}))
	// With 128 rows one set deviates by 0.24, so three standard errors would admit a fit that had learned nothing.
	got := r.Cell("hybrid", "128").Measured
	if !(got >= 0.3 && got <= 0.7) {
		t.Errorf("hybrid scores %v with 128 rows, where its mean is 0.48", got)
	}
	for _, text := range []string{r.Text(), string(r.CSV()), string(r.LaTeX())} {
		if !strings.Contains(strings.ToLower(text), "stand-in") {
			t.Errorf("no label in %.200s", text)
		}
	}
}
