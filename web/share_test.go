package web

import (
	"strings"
	"testing"

	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models"
)

func TestOnlyALinkWithoutDataToAModelThatHoldsRowsIsShownAsStopped(t *testing.T) {
	const address = "http://lab.test/s/token"
	for _, c := range []struct{ holdsRows, includeData, stopped bool }{
		{holdsRows: true, stopped: true},
		{holdsRows: true, includeData: true},
		{holdsRows: false},
	} {
		dialog := shareDialog{
			result: &lab.Result{Source: &views.Source{Model: &models.Model{HoldsRows: c.holdsRows}}},
			links:  []lab.Share{{URL: address, IncludeData: c.includeData}},
		}
		var html strings.Builder
		if err := shareLinks(dialog).Render(t.Context(), &html); err != nil {
			t.Fatal(err)
		}
		saysStopped := strings.Contains(html.String(), "This link is stopped")
		offersAddress := strings.Contains(html.String(), address)
		if saysStopped != c.stopped || offersAddress == c.stopped {
			t.Errorf("%+v gave %s", c, &html)
		}
	}
}
