package experiments_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/experiments/views"
	"basislab/models"
	"basislab/models/fit/recipes"
	"basislab/models/table"
)

// read takes " / " for a line break.
func read(t *testing.T, rows string) *table.Table {
	t.Helper()
	parsed, err := table.Read(strings.NewReader(strings.ReplaceAll(rows, " / ", "\n")), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func run(t *testing.T, rows string, spec experiments.Spec) *experiments.Result {
	t.Helper()
	result, err := experiments.Run(t.Context(), read(t, rows), spec, experiments.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func predict(t *testing.T, r *experiments.Result, rows string) *models.Predictions {
	t.Helper()
	predictions, err := r.Model.Predict(read(t, rows))
	if err != nil {
		t.Fatal(err)
	}
	return predictions
}

func wantNote(t *testing.T, r *experiments.Result, want string) {
	t.Helper()
	if !slices.ContainsFunc(r.Summary.Notes, func(note string) bool { return strings.Contains(note, want) }) {
		t.Errorf("no note has %q: %q", want, r.Summary.Notes)
	}
}

func TestAwkwardTablesFitAndDraw(t *testing.T) {
	for name, rows := range map[string]string{
		"repeated points":      "x,y / 0,0 / 1,4 / 1,6 / 2,3 / 3,1",
		"two rows":             "x,y / 0,1 / 1,2",
		"two rows of classes":  "x,y / 0,a / 1,b",
		"no signal":            "x,y / 0,0 / 0,1 / 1,0 / 1,1",
		"only categories":      "a,b,y / p,u,yes / q,u,no / p,v,no / q,v,yes / p,u,yes",
		"a flag of blanks":     "flag,y / x,1 / ,5 / x,2 / ,6 / x,1",
		"tiny and huge values": "x,z,y / 1e-90,1e90,1e-80 / 2e-90,3e90,3e-80 / 4e-90,2e90,2e-80",
		"dates":                "day,y / 2024-01-01,1 / 2024-02-01,3 / 2024-03-01,2 / ,4",
		"equal test targets":   "x,y" + strings.Repeat(" / 1,0 / 2,0 / 3,0", 4) + " / 4,1 / 5,1",
	} {
		for _, recipe := range recipes.All {
			t.Run(name+"/"+recipe.Name, func(t *testing.T) {
				r := run(t, rows, experiments.Spec{Target: "y", Model: recipe.Name})
				source := views.WithData(r)
				slice, err := source.Slice(views.Cut{})
				if err != nil {
					t.Fatal(err)
				}
				if _, err := json.Marshal([]any{r, source.Fit(), source.Units(0), source.Regions(), source.Audit(0), slice}); err != nil {
					t.Error(err)
				}
				if answers := predict(t, r, rows).Answers.Data; floats.HasNaN(answers) {
					t.Errorf("answers %v", answers)
				}
			})
		}
	}
}

func TestAConstantInputChangesNothing(t *testing.T) {
	with, without := run(t, "t,k,y / 1,0.1,2 / 2,0.1,4 / 3,0.1,5", experiments.Spec{Target: "y"}), run(t, "t,y / 1,2 / 2,4 / 3,5", experiments.Spec{Target: "y"})
	wantNote(t, with, `"k": it never varies`)
	if a, b := predict(t, with, "t / 1.5").Answers.Data, predict(t, without, "t / 1.5").Answers.Data; !slices.Equal(a, b) {
		t.Errorf("%v with it, %v without", a, b)
	}
}

func TestTheTargetsUnitsChangeNothing(t *testing.T) {
	const rows = "x,y / 0,250 / 1,262 / 2,281 / 3,290 / 4,284 / 5,266 / "
	small := predict(t, run(t, rows, experiments.Spec{Target: "y"}), rows).Answers.Data
	large := predict(t, run(t, "x,y"+strings.ReplaceAll(rows[3:], " / ", "000 / ")[3:], experiments.Spec{Target: "y"}), rows).Answers.Data
	if floats.Scale(1000, small); !floats.EqualApprox(small, large, 1e-12) || math.Abs(large[3]-290000) > 5000 {
		t.Errorf("%v, and %v", small, large)
	}
}

func TestARowNumberIsLeftOutUntilItIsPutBack(t *testing.T) {
	const rows = "id,x,c / 1,3,a / 2,7,a / 3,5,a / 4,1,a / 5,3,b / 6,7,b / 7,5,b / 8,1,b"
	r := run(t, rows, experiments.Spec{Target: "c"})
	wantNote(t, r, `"id": it numbers the rows`)
	back := run(t, rows, experiments.Spec{Target: "c", Columns: map[string]table.Type{"id": table.Number}})
	if !slices.Equal(r.Summary.Inputs, []string{"x"}) || !slices.Equal(back.Summary.Inputs, []string{"id", "x"}) || *back.Summary.Metrics.Train.Accuracy != 1 {
		t.Errorf("inputs %v, then %v with accuracy %v", r.Summary.Inputs, back.Summary.Inputs, *back.Summary.Metrics.Train.Accuracy)
	}
}

func TestAClassWithOneRowStaysInTraining(t *testing.T) {
	for _, rows := range []string{"x,c / 0,a / 1,a / 2,a / 3,b / 4,b / 5,b / 6,c", "x,c" + strings.Repeat(" / 0,a / 3,b", 10) + " / 6,c"} {
		r := run(t, rows, experiments.Spec{Target: "c", Holdout: new(0.5)})
		wantNote(t, r, `"c" stayed in training and was not tested`)
		if trained := r.Summary.Metrics.Train.Confusion[2]; trained[0]+trained[1]+trained[2] != 1 {
			t.Errorf("training has %v of class c", trained)
		}
	}
}

func TestANewCategoryIsNeverTakenForAKnownOne(t *testing.T) {
	p := predict(t, run(t, "soil,y / clay,1 / sand,3 / clay,2 / sand,4", experiments.Spec{Target: "y"}), "soil / sand / peat / clay / SAND")
	if a := p.Answers.Data; !(a[0] > a[1]+0.3 && a[1] > a[2]+0.3) || a[3] != a[0] || p.Notes[0] != "" || !strings.Contains(p.Notes[1], `soil has the new category "peat"`) {
		t.Errorf("answers %v, notes %q", a, p.Notes)
	}
}

func TestColumnsAreMatchedByName(t *testing.T) {
	r := run(t, "a,b,y / 0,0,0 / 1,0,10 / 0,1,1 / 1,1,11", experiments.Spec{Target: "y"})
	if got := predict(t, r, "B,a,remark / 0,1,hi").Answers.Data[0]; got != predict(t, r, "a,b / 1,0").Answers.Data[0] || math.Abs(got-10) > 1 {
		t.Errorf("got %v for a = 1, b = 0", got)
	}
	if _, err := r.Model.Predict(read(t, "a,remark / 1,hi")); err == nil || !strings.Contains(err.Error(), `no column "b"`) {
		t.Errorf("got %v", err)
	}
}

func TestTestRowsTeachNothing(t *testing.T) {
	var files [2][]byte
	for i, test := range []string{"test,2,clay,5", "test,-900,peat,1e6"} {
		rows := "split,x,soil,y / " + test
		for r := range 30 {
			rows += fmt.Sprintf(" / train,%d,%s,%.3f", r, []string{"clay", "sand"}[r%2], math.Sin(float64(r)/5))
		}
		r := run(t, rows, experiments.Spec{Target: "y", SplitColumn: "split"})
		if files[i], _ = r.Model.Encode(); r.Summary.Metrics.Test.Rows != 1 || len(files[i]) == 0 {
			t.Fatalf("scored on %d rows", r.Summary.Metrics.Test.Rows)
		}
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("another test row gave another model")
	}
}

func TestTheScoresAreThoseOfTheSavedModel(t *testing.T) {
	rows := examples.Find("curve").CSV()
	r := run(t, rows, experiments.Spec{Target: "signal", Holdout: new(0.0)})
	actual, _ := read(t, rows).Find("signal").Values(table.Number)
	rmse := floats.Distance(predict(t, r, rows).Answers.Data, actual, 2) / math.Sqrt(float64(len(actual)))
	if m := r.Summary.Metrics; m.Test != nil || math.Abs(rmse-float64(*m.Train.RMSE)) > 1e-12 || *m.Linear.RMSE < 3**m.Train.RMSE {
		t.Errorf("RMSE %v, reported %v, linear %v", rmse, *m.Train.RMSE, *m.Linear.RMSE)
	}
}

func TestWhatCannotBeFittedIsNamed(t *testing.T) {
	const rows = "x,k,s,y / 1,7,train,1 / 2,7,test,2 / 3,7,maybe,4"
	for want, spec := range map[string]experiments.Spec{
		`the target "k" never varies`: {Target: "k"},
		`no column "z"`:               {Target: "z"},
		"choose the target":           {},
		`no model "forest"`:           {Target: "y", Model: "forest"},
		"from 0 to 0.9":               {Target: "y", Holdout: new(math.NaN())},
		"not both":                    {Target: "y", Holdout: new(0.1), SplitColumn: "s"},
		`line 4, column "s"`:          {Target: "y", SplitColumn: "s"},
		"no column is left":           {Target: "y", Columns: map[string]table.Type{"x": "ignore", "s": "ignore"}},
		`not "text"`:                  {Target: "y", Columns: map[string]table.Type{"x": "text"}},
	} {
		if _, err := experiments.Check(read(t, rows), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPublishedTables(t *testing.T) {
	for name, most := range map[string]experiments.Float{"energy": 0.004, "yacht": 0.003, "waveform": 0.15} {
		t.Run(name, func(t *testing.T) {
			rows, spec := readPublished(t, name)
			r, err := experiments.Run(t.Context(), rows, spec, experiments.Options{Threads: 2})
			if err != nil {
				t.Fatal(err)
			}
			if got := r.Summary.Metrics.Test.Error(); !(got <= most) {
				t.Errorf("the test error is %v, want at most %v", got, most)
			}
		})
	}
}
