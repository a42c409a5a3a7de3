package papers

import (
	"testing"
)

func TestTheSmallProblemsKeepTheirFigures(t *testing.T) {
	t.Parallel()
	r := fullReport(t, small, nil, []string{"hybrid", "prbfn2"}, []string{sineColumn, circuitColumn})
	wantNear(t, r.Cell("hybrid", sineColumn), known{mean: 0.64, deviation: 0.17})
	wantNear(t, r.Cell("PRBFN2", sineColumn), known{mean: 0.77, deviation: 0.37})
	wantNear(t, r.Cell("hybrid", circuitColumn), known{mean: 0.094, deviation: 0.034})
	wantNear(t, r.Cell("PRBFN2", circuitColumn), known{mean: 0.112, deviation: 0.045})
}

func TestTheSmallProblemsTestEveryClaim(t *testing.T) {
	t.Parallel()
	r := quickReport(t, small, nil)
	if len(r.Claims) != 8 || !Missing(r.Cell("PRBFN2", logGaussColumn).Ratio) {
		t.Errorf("%d claims, or a ratio for a guessed problem", len(r.Claims))
	}
}
