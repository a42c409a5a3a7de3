package papers

import (
	"testing"
)

func TestFourUnitsBeatThePublishedOnes(t *testing.T) {
	t.Parallel()
	r := quickReport(t, cfa, nil)
	// The published PRBFN2 has 0.103, 0.082 and 0.663.
	wantNear(t, r.Cell("hybrid", "f1"), known{mean: 0.061, deviation: 0.011})
	wantNear(t, r.Cell("hybrid", "f2"), known{mean: 0.00009, deviation: 0.00005})
	wantNear(t, r.Cell("hybrid", "f3"), known{mean: 0.219, deviation: 0.004})
	// This is close to the published RBFN-CFA, which supports our reading of the error.
	wantNear(t, r.Cell("rbf-kmeans", "f1"), known{mean: 0.9027, deviation: 0.00013})
	quoted := r.Cell("RBFN-CFA", "f1")
	if quoted.Published != 0.952 || !Missing(quoted.Measured) {
		t.Errorf("a quoted cell is %+v", quoted)
	}
}
