package lab_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"basislab/experiments"
	"basislab/internal/lab"
	"basislab/models/table"
)

// curveTable has a number, a category and a target.
func curveTable() string {
	var text strings.Builder
	text.WriteString("x,kind,y\n")
	for row := range 40 {
		fmt.Fprintf(&text, "%d,k%d,%.3f\n", row, row%3, math.Sin(float64(row)/6))
	}
	return text.String()
}

// The fits and the readers share the cached table, the study's cache and the budget of memory,
// so this test is the one that gives the race detector something to see.
func TestSeveralReadersFollowAComparisonWhileItIsFitted(t *testing.T) {
	l := newWorkingLab(t)
	w := newWorkspace(t, l)
	dataset := must(addTable(t, l, w, curveTable()))
	plan := experiments.Comparison{Spec: experiments.Spec{Target: "y"}, Models: []string{"linear", "mlp"}, Seeds: 1}
	study := must(l.Compare(t.Context(), w, dataset.ID, plan))

	var group errgroup.Group
	reports := make([]lab.StudyReport, 3)
	for i := range reports {
		group.Go(func() (err error) {
			reports[i], err = followStudy(t, l, w, study.ID)
			return err
		})
	}
	group.Go(func() error {
		change := lab.DatasetChange{Types: map[string]table.Type{"x": "category"}}
		_, err := l.ChangeDataset(t.Context(), w, dataset.ID, change)
		return err
	})
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	for _, report := range reports {
		entries := report.Comparison.Entries
		if len(entries) != 2 || entries[0].Finished != 1 || entries[1].Finished != 1 {
			t.Errorf("a reader saw %+v, want one finished fit of each recipe", entries)
		}
	}
}

// followStudy asks for a study's report as its page does, until every run has ended.
func followStudy(t *testing.T, l *lab.Lab, w lab.Workspace, id string) (lab.StudyReport, error) {
	const pollEvery = 10 * time.Millisecond
	for {
		ctx, release := l.Lease(t.Context())
		report, err := l.Study(ctx, w, id, "")
		release()
		if err != nil || report.Pending == 0 {
			return report, err
		}
		time.Sleep(pollEvery)
	}
}
