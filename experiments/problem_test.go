package experiments_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"basislab/experiments"
	"basislab/models/table"
)

func TestAConstantInputChangesNothing(t *testing.T) {
	with := run(t, "t,k,y / 1,0.1,2 / 2,0.1,4 / 3,0.1,5", experiments.Spec{Target: "y"})
	without := run(t, "t,y / 1,2 / 2,4 / 3,5", experiments.Spec{Target: "y"})
	wantNote(t, with, `"k": it never varies`)
	got := predict(t, with.Model, "t / 1.5")
	want := predict(t, without.Model, "t / 1.5")
	if !slices.Equal(got, want) {
		t.Errorf("%v with it, %v without", got, want)
	}
}

func TestARowNumberIsLeftOutUntilItIsPutBack(t *testing.T) {
	const rows = "id,x,c / 1,3,a / 2,7,a / 3,5,a / 4,1,a / 5,3,b / 6,7,b / 7,5,b / 8,1,b"
	r := run(t, rows, experiments.Spec{Target: "c"})
	wantNote(t, r, `"id": it numbers the rows`)
	if !slices.Equal(r.Summary.Inputs, []string{"x"}) {
		t.Errorf("the inputs are %v", r.Summary.Inputs)
	}

	back := run(t, rows, experiments.Spec{Target: "c", Columns: map[string]table.Type{"id": table.Number}}).Summary
	if !slices.Equal(back.Inputs, []string{"id", "x"}) || *back.Metrics.Train.Accuracy != 1 {
		t.Errorf("once it is put back, the inputs are %v, with accuracy %v", back.Inputs, *back.Metrics.Train.Accuracy)
	}
}

func TestTestRowsTeachNothing(t *testing.T) {
	soils := []string{"clay", "sand"}
	var training string
	for r := range 30 {
		training += fmt.Sprintf(" / train,%d,%s,%.3f", r, soils[r%2], math.Sin(float64(r)/5))
	}
	var files [][]byte
	for _, test := range []string{"test,2,clay,5", "test,-900,peat,1e6"} {
		r := run(t, "split,x,soil,y / "+test+training, experiments.Spec{Target: "y", SplitColumn: "split"})
		if r.Summary.Metrics.Test.Rows != 1 {
			t.Fatalf("scored on %d rows", r.Summary.Metrics.Test.Rows)
		}
		files = append(files, encode(t, r.Model))
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("another test row gave another model")
	}
}

func TestWhatCannotBeFittedIsNamed(t *testing.T) {
	const rows = "x,k,s,y / 1,7,train,1 / 2,7,test,2 / 3,7,maybe,4"
	for want, spec := range map[string]experiments.Spec{
		`the target "k" never varies`:   {Target: "k"},
		`no column "z"`:                 {Target: "z"},
		"choose the target":             {},
		`no model "forest"`:             {Target: "y", Model: "forest"},
		"from 0 to 0.9":                 {Target: "y", Holdout: new(math.NaN())},
		"not both":                      {Target: "y", Holdout: new(0.1), SplitColumn: "s"},
		"folds take the place":          {Target: "y", Holdout: new(0.1), Folds: 2},
		"from 2 to 20 folds":            {Target: "y", Folds: 1},
		"which count from 0":            {Target: "y", Folds: 2, Fold: 2},
		"3 rows cannot fill 4 folds":    {Target: "y", Folds: 4},
		`line 4, column "s"`:            {Target: "y", SplitColumn: "s"},
		"both the target and the split": {Target: "y", SplitColumn: "y"},
		"no column is left":             {Target: "y", Columns: map[string]table.Type{"x": "ignore", "s": "ignore"}},
		`not "text"`:                    {Target: "y", Columns: map[string]table.Type{"x": "text"}},
	} {
		_, err := experiments.Check(read(t, rows), spec)
		wantError(t, err, want)
	}
}
