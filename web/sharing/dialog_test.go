package sharing

import (
	"strings"
	"testing"

	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models"
)

func TestOnlyALinkWithoutDataToAModelThatHoldsRowsIsShownAsStopped(t *testing.T) {
	const address = "http://lab.test/s/token"
	cases := []struct{ holdsRows, includeData, stopped bool }{
		{holdsRows: true, stopped: true},
		{holdsRows: true, includeData: true},
		{holdsRows: false},
	}
	for _, c := range cases {
		model := &models.Model{HoldsRows: c.holdsRows}
		dialog := Dialog{
			Result: &lab.Result{Source: &views.Source{Model: model}},
			Links:  []lab.Share{{URL: address, IncludeData: c.includeData}},
		}
		var page strings.Builder
		if err := Links(dialog).Render(t.Context(), &page); err != nil {
			t.Fatal(err)
		}
		saysStopped := strings.Contains(page.String(), "This link is stopped")
		offersAddress := strings.Contains(page.String(), address)
		if saysStopped != c.stopped || offersAddress == c.stopped {
			t.Errorf("%+v gave %s", c, &page)
		}
	}
}
