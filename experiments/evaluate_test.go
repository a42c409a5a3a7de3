package experiments_test

import (
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
)

func TestAFittedModelIsEvaluatedToItsOwnScores(t *testing.T) {
	fitted, spec := fitCurve(t)
	job := experiments.Job{Spec: spec, Source: encode(t, fitted.Model)}
	r, err := job.Do(t.Context(), read(t, curveRows), experiments.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got, want := r.Summary.Metrics, fitted.Summary.Metrics
	if *got.Test.MSE != *want.Test.MSE || *got.Linear.MSE != *want.Linear.MSE {
		t.Errorf("the test MSE is %v beside the linear model's %v, want %v beside %v",
			*got.Test.MSE, *got.Linear.MSE, *want.Test.MSE, *want.Linear.MSE)
	}
}

func TestWithoutATableThereAreSyntheticRowsAndNoScores(t *testing.T) {
	fitted, spec := fitCurve(t)
	r, err := experiments.Evaluate(t.Context(), fitted.Model, nil, spec, nil, experiments.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	wantNote(t, r, "There is no table")
	if !r.Detail.Synthetic || r.Summary.Rows != 0 || !reflect.ValueOf(r.Summary.Metrics).IsZero() {
		t.Errorf("the summary is %+v", r.Summary)
	}
	worst := floats.Max(r.Losses(r.Detail.Train))
	if worst > 1e-20 {
		t.Errorf("a synthetic target is not the model's prediction: its squared error is %v", worst)
	}
}

func TestAClassThatTheModelLacksIsNamed(t *testing.T) {
	spec := experiments.Spec{Target: "c", Model: "linear"}.OnAllRows()
	m := run(t, "x,c / 0,a / 1,a / 3,b / 5,b", spec).Model
	_, err := experiments.Evaluate(t.Context(), m, read(t, "x,c / 0,a / 1,z"), spec, nil, experiments.Options{})
	wantError(t, err, `line 3, column "c": "z" is none of the network's classes`)
}
