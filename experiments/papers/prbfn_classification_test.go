package papers

import (
	"strings"
	"testing"
)

func TestWaveformNeedsNoFile(t *testing.T) {
	t.Parallel()
	r := quickReport(t, classification, nil)
	// hybrid's five samples deviate by only 0.25. The binomial error of 4,700 test rows, 0.52, is the safer estimate.
	wantNear(t, r.Cell("hybrid", "Waveform"), known{mean: 85.0, deviation: 0.52})
	wantNear(t, r.Cell("PRBFN2", "Waveform"), known{mean: 82.7, deviation: 0.70})
	if !Missing(r.Cell("hybrid", "Sonar").Measured) || !strings.Contains(r.Notes[0], "Sonar") {
		t.Errorf("the notes are %v", r.Notes)
	}
}
