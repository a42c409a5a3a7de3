package progress

import (
	"strings"
	"testing"

	"basislab/internal/lab"
	"basislab/models/fit"
)

func TestOnlyAnAutomaticRunExplainsItsValidation(t *testing.T) {
	for _, holdout := range []*float64{nil, new(0.2)} {
		run := lab.Run{Status: "running", Progress: &fit.Progress{Stage: "Cross-validating: 2 of 5 fits done"}}
		run.Spec.Holdout = holdout
		var page strings.Builder
		if err := Page(run).Render(t.Context(), &page); err != nil {
			t.Fatal(err)
		}
		explains := strings.Contains(page.String(), "held out in turn")
		if explains != (holdout == nil) || !strings.Contains(page.String(), "2 of 5 fits done") {
			t.Errorf("with the holdout %v the page is %s", holdout, &page)
		}
	}
}
