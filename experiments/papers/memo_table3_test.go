package papers

import (
	"math"
	"testing"
)

// knownShare is the share of units that have some property, where each repeat is one unit.
func knownShare(share float64) known {
	return known{mean: share, deviation: math.Sqrt(share * (1 - share))}
}

func TestMostTrainedSigmoidsAreNotGaussians(t *testing.T) {
	t.Parallel()
	r := quickReport(t, memoTable3, nil)
	wantNear(t, r.Cell(shareRow, "C"), knownShare(2.0/420))
	wantNear(t, r.Cell(shareRow, "C_lm"), knownShare(141.0/420))
	if len(r.Claims) != 2 || r.Claims[0].Answer != "yes" || r.Claims[1].Answer != "yes" {
		t.Errorf("the claims are %v", r.Claims)
	}
}
