package experiments_test

import (
	"encoding/json"
	"math"
	"runtime"
	"strings"
	"sync"
	"testing"
	"weak"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/experiments/views/equivalence"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
)

func TestAwkwardTablesFitAndDraw(t *testing.T) {
	tables := map[string]string{
		"repeated points":      "x,y / 0,0 / 1,4 / 1,6 / 2,3 / 3,1",
		"two rows":             "x,y / 0,1 / 1,2",
		"two rows of classes":  "x,y / 0,a / 1,b",
		"no signal":            "x,y / 0,0 / 0,1 / 1,0 / 1,1",
		"only categories":      "a,b,y / p,u,yes / q,u,no / p,v,no / q,v,yes / p,u,yes",
		"a flag of blanks":     "flag,y / x,1 / ,5 / x,2 / ,6 / x,1",
		"tiny and huge values": "x,z,y / 1e-90,1e90,1e-80 / 2e-90,3e90,3e-80 / 4e-90,2e90,2e-80",
		"dates":                "day,y / 2024-01-01,1 / 2024-02-01,3 / 2024-03-01,2 / ,4",
		"equal test targets":   "x,y" + strings.Repeat(" / 1,0 / 2,0 / 3,0", 4) + " / 4,1 / 5,1",
	}
	for name, rows := range tables {
		for _, recipe := range recipes.All {
			t.Run(name+"/"+recipe.Name, func(t *testing.T) {
				r := run(t, rows, experiments.Spec{Target: "y", Model: recipe.Name})
				wantDrawable(t, r)
				predictions := predict(t, r.Model, rows)
				if floats.HasNaN(predictions) {
					t.Errorf("the predictions are %v", predictions)
				}
			})
		}
	}
}

// wantDrawable checks that a result and its plots can be computed and written as JSON.
func wantDrawable(t *testing.T, r *experiments.Result) {
	t.Helper()
	source := views.WithData(r)
	slice, err := source.Slice(views.Cut{})
	if err != nil {
		t.Fatal(err)
	}
	audit := source.Audit(equivalence.Filter{}, 0)
	if _, err := json.Marshal([]any{r, source.Fit(), source.Units(0), source.Regions(), audit, slice}); err != nil {
		t.Error(err)
	}
}

func TestTheTargetsUnitsChangeNothing(t *testing.T) {
	const grams = "x,y / 1,262 / 2,281 / 3,290 / 4,284 / 5,266 / 0,250"
	const milligrams = "x,y / 1,262000 / 2,281000 / 3,290000 / 4,284000 / 5,266000 / 0,250000"
	spec := experiments.Spec{Target: "y"}
	small := predict(t, run(t, grams, spec).Model, grams)
	large := predict(t, run(t, milligrams, spec).Model, grams)
	floats.Scale(1000, small)
	if !floats.EqualApprox(small, large, 1e-12) || math.Abs(large[2]-290000) > 5000 {
		t.Errorf("%v, and %v", small, large)
	}
}

func TestANewCategoryIsNeverTakenForAKnownOne(t *testing.T) {
	r := run(t, "soil,y / clay,1 / sand,3 / clay,2 / sand,4", experiments.Spec{Target: "y"})
	values, notes := predictWithNotes(t, r.Model, "soil / sand / peat / clay / SAND")
	sand, peat, clay, capitalSand := values[0], values[1], values[2], values[3]
	if !(sand > peat+0.3 && peat > clay+0.3) || capitalSand != sand {
		t.Errorf("the predictions are %v", values)
	}
	if notes[0] != "" || !strings.Contains(notes[1], `soil has the new category "peat"`) {
		t.Errorf("the notes are %q", notes)
	}
}

func TestColumnsAreMatchedByName(t *testing.T) {
	m := run(t, "a,b,y / 0,0,0 / 1,0,10 / 0,1,1 / 1,1,11", experiments.Spec{Target: "y"}).Model
	inOrder := predict(t, m, "a,b / 1,0")[0]
	shuffled := predict(t, m, "B,a,remark / 0,1,hi")[0]
	if shuffled != inOrder || math.Abs(inOrder-10) > 1 {
		t.Errorf("got %v and %v for a = 1, b = 0", inOrder, shuffled)
	}
	_, err := m.Predict(read(t, "a,remark / 1,hi"))
	wantError(t, err, `no column "b"`)
}

// Over seeds 0 to 9 the test errors are 0.0026 ± 0.0001, 0.0016 ± 0.0006 and 0.136 ± 0.004, as mean and deviation.
// Each bound lies two to three deviations above its mean.
func TestPublishedTables(t *testing.T) {
	for name, most := range map[string]experiments.Float{"energy": 0.0029, "yacht": 0.003, "waveform": 0.147} {
		t.Run(name, func(t *testing.T) {
			rows, spec := readPublished(t, name)
			r, err := experiments.Run(t.Context(), rows, spec, experiments.Options{Threads: 2})
			if err != nil {
				t.Fatal(err)
			}
			got := r.Summary.Metrics.Test.Error()
			if !(got <= most) {
				t.Errorf("the test error is %v, want at most %v", got, most)
			}
		})
	}
}

// The text of a large table takes more memory than its numbers do.
func TestALargeTableIsFreedDuringItsFit(t *testing.T) {
	rows := read(t, independentRows(1, 6000, math.Hypot))
	held := weak.Make(rows)
	var check sync.Once
	isFreed := false
	report := func(fit.Progress) {
		check.Do(func() {
			runtime.GC()
			isFreed = held.Value() == nil
		})
	}
	_, err := experiments.Run(t.Context(), rows, experiments.Spec{Target: "y"}, experiments.Options{Threads: 1, Report: report})
	if err != nil {
		t.Fatal(err)
	}
	if !isFreed {
		t.Error("the table was still held when the fit began")
	}
}
