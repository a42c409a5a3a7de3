package views_test

import (
	"slices"
	"testing"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/models"
)

// The planted table has few rows whose number is negative.
const rarerPlanted = "positive is false"

func TestTheClassFiguresCountTheRowsOfTheHeadlineScores(t *testing.T) {
	view := views.WithData(plant(t, "hybrid", "classes").result).Classes()
	binned := 0
	for _, bin := range view.Calibration {
		binned += bin.Rows
	}
	if binned != view.Model.Rows || view.Event != rarerPlanted {
		t.Errorf("the bins of %q hold %d of %d rows", view.Event, binned, view.Model.Rows)
	}
	if *view.Baseline.AUC != 0.5 {
		t.Errorf("the class shares have an AUC of %v", *view.Baseline.AUC)
	}
	even := view.Thresholds[slices.IndexFunc(view.Thresholds, func(at views.ThresholdScores) bool { return at.Threshold == 0.5 })]
	event := view.ByClass[0]
	if even.Recall != event.Recall || even.Precision != event.Precision || even.BalancedAccuracy != *view.Model.BalancedAccuracy {
		t.Errorf("a threshold of a half gives %+v, and the likelier class %+v", even, event)
	}
}

func TestAShareWithoutTheDataAndItsCopyHaveTheClassFigures(t *testing.T) {
	result := plant(t, "hybrid", "classes").result
	want := toJSON(t, views.WithData(result).Classes())
	shared, err := views.WithoutData(result)
	must(t, err)
	copied := views.WithData(&experiments.Result{Model: shared.Model, Summary: shared.Summary, Detail: shared.Portable()})
	for name, source := range map[string]*views.Source{"the share": shared, "its copy": copied} {
		if toJSON(t, source.Classes()) != want {
			t.Errorf("%s has %s, want %s", name, toJSON(t, source.Classes()), want)
		}
	}
}

func TestARunThatStoredOnlyItsConfusionHasRecallsAndTakesAThreshold(t *testing.T) {
	result := plant(t, "linear", "classes").result
	stored := &experiments.Scores{Rows: 10, Accuracy: new(views.Float(0.7)), Confusion: [][]int{{1, 1}, {2, 6}}}
	result.Summary.Metrics = experiments.Metrics{Train: stored}
	result.Detail.Classes = nil
	result.Model.Event = ""

	source := views.WithData(result)
	view := source.Classes()
	if *view.Model.BalancedAccuracy != 0.625 || view.ByClass[0].Precision != 1.0/3 || view.Thresholds != nil {
		t.Errorf("the view is %s", toJSON(t, view))
	}
	threshold, err := source.Threshold(models.ThresholdChoice{Probability: "0.2"})
	if err != nil || *threshold != (models.Threshold{Event: 0, Probability: 0.2}) {
		t.Errorf("the threshold is %v, %v", threshold, err)
	}
}
