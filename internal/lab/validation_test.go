package lab_test

import (
	"math"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/experiments/validate"
	"basislab/internal/lab"
	"basislab/models/fit"
	"basislab/models/sphere"
	"basislab/models/table"
)

// trial is a working lab that holds the table of patients.
type trial struct {
	*lab.Lab
	t       *testing.T
	w       lab.Workspace
	dataset lab.Dataset
}

func newTrial(t *testing.T) trial {
	t.Helper()
	l := newWorkingLab(t)
	w := newWorkspace(t, l)
	return trial{Lab: l, t: t, w: w, dataset: must(addTable(t, l, w, examples.Find("patients").CSV()))}
}

func (l trial) finish(run lab.Run, err error) lab.Run {
	l.t.Helper()
	run = await(l.t, l.Lab, l.w, must(run, err))
	if run.Summary == nil {
		l.t.Fatalf("%+v failed: %s", run.Spec, run.Error)
	}
	return run
}

// fit gives a spec one sigmoid, which is all that the table needs.
func (l trial) fit(spec experiments.Spec) lab.Run {
	l.t.Helper()
	spec.Target, spec.Model = "response", "mlp"
	spec.Settings = fit.Settings{"units": 1}
	return l.finish(l.Submit(l.t.Context(), l.w, l.dataset.ID, spec))
}

// The radial form is exact, so its error is the original's only if it is scored on the same rows.
func TestAConversionIsScoredOnTheRowsThatItsOriginalHeldOut(t *testing.T) {
	l := newTrial(t)
	withoutLabels := map[string]table.Type{"patient": experiments.Ignore}
	for name, spec := range map[string]experiments.Spec{
		"a found group":     {Holdout: new(0.3)},
		"unlabelled groups": {Holdout: new(0.3), Columns: withoutLabels},
		"known groups":      {Holdout: new(0.3), SplitBy: validate.ByRows},
		"time":              {Holdout: new(0.3), Time: "dose", SplitBy: validate.ByTime},
		"a fold":            {Folds: 4, Fold: 2, Seed: 3},
	} {
		original := l.fit(spec)
		converted := l.finish(l.Convert(t.Context(), l.w, original.ID, sphere.Conversion{To: "radial"}))
		want, got := original.Summary.Metrics.Test, converted.Summary.Metrics.Test
		if got.Rows != want.Rows || math.Abs(float64(*got.RMSE-*want.RMSE)) > 1e-6 {
			t.Errorf("%s: the error is %v on %d rows, want %v on %d", name, *got.RMSE, got.Rows, *want.RMSE, want.Rows)
		}
	}
}

func TestNoRowIsNewToACrossValidatedModel(t *testing.T) {
	l := newTrial(t)
	original := l.fit(experiments.Spec{SplitBy: validate.ByGroups})
	for name, run := range map[string]lab.Run{
		"its conversion":        l.finish(l.Convert(t.Context(), l.w, original.ID, sphere.Conversion{To: "radial"})),
		"its refit on all rows": l.finish(l.Refit(t.Context(), l.w, original.ID, lab.Variation{AllRows: true})),
	} {
		metrics := run.Summary.Metrics
		if metrics.Test != nil || metrics.Train.Rows != l.dataset.Rows {
			t.Errorf("%s has %d training rows, and the test scores %+v", name, metrics.Train.Rows, metrics.Test)
		}
	}
	resized := l.finish(l.Refit(t.Context(), l.w, original.ID, lab.Variation{Units: new(2)}))
	if *resized.Summary.Validation != *original.Summary.Validation {
		t.Errorf("at another size the validation is %+v", resized.Summary.Validation)
	}
}

func TestFinishedRunsAreComparedOnlyIfTheyWereValidatedAlike(t *testing.T) {
	l := newTrial(t)
	first := l.fit(experiments.Spec{})
	for _, c := range []struct {
		spec    experiments.Spec
		refusal string
	}{
		{experiments.Spec{Group: "patient", Link: fit.Log}, ""},
		{experiments.Spec{SplitBy: validate.ByRows}, "tests every recipe alike"},
		{experiments.Spec{Holdout: new(0.2)}, "held out different rows"},
		{experiments.Spec{Seed: 1}, "held out different rows"},
	} {
		study, err := l.CompareRuns(t.Context(), l.w, []string{first.ID, l.fit(c.spec).ID})
		if c.refusal != "" {
			if err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%+v gives %v, want %q", c.spec, err, c.refusal)
			}
			continue
		}
		report := must(followStudy(t, l.Lab, l.w, must(study, err).ID))
		if len(report.Comparison.Entries) != 2 {
			t.Errorf("%+v gives %+v", c.spec, report.Comparison)
		}
	}
}

func TestAPlanFollowsTheChoicesAndTheReading(t *testing.T) {
	l := newTrial(t)
	spec := experiments.Spec{Target: "response"}
	groupOf := func(d lab.Dataset, spec experiments.Spec) string {
		return must(l.Plan(t.Context(), l.w, d, spec)).Group
	}
	if groupOf(l.dataset, spec) != "patient" || groupOf(l.dataset, spec.AsPublished()) != "" {
		t.Error("the plan does not follow the choice of a group")
	}
	headless := l.dataset
	headless.Reading.Header = -1
	if _, err := l.Plan(t.Context(), l.w, headless, spec); err == nil {
		t.Error("a reading without the target was given the plan of another")
	}
}
