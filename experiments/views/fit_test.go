package views_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views"
	"basislab/models/fit"
	"basislab/models/table"
)

// fitVisits fits eight visits of each of twelve patients, whose own levels rise with their numbers.
func fitVisits(t *testing.T, spec experiments.Spec) *experiments.Result {
	t.Helper()
	rng := rand.New(rand.NewPCG(2, 2))
	lines := []string{"patient,day,dose,other,y"}
	for patient := range 12 {
		for visit := range 8 {
			dose := rng.Float64()
			y := 8*math.Sin(5*dose) + float64(patient) + 0.05*rng.NormFloat64()
			line := fmt.Sprintf("Zebulon%02d,2020-01-%02d,%.4f,%.4f,%.4f", patient, 1+visit, dose, rng.Float64(), y)
			lines = append(lines, line)
		}
	}
	rows, err := table.Read(strings.NewReader(strings.Join(lines, "\n")), table.Options{})
	must(t, err)
	spec.Target = "y"
	spec.Model = "additive"
	spec.Group, spec.Time = "patient", "day"
	result, err := experiments.Run(t.Context(), rows, spec, experiments.Options{Detail: true, Threads: 2})
	must(t, err)
	return result
}

func TestTheDrawnRowsHaveTheQuotedError(t *testing.T) {
	for _, spec := range []experiments.Spec{
		{SplitBy: validate.ByGroups},
		{SplitBy: validate.ByTime},
		{SplitBy: validate.ByRows, Holdout: new(0.25)},
	} {
		view := views.WithData(fitVisits(t, spec)).Fit()
		quoted := view.Summary.Metrics.Test
		squares := 0.0
		for r, actual := range view.Answers.Actual {
			squares += math.Pow(float64(actual-view.Answers.Predicted[r]), 2)
		}
		drawn := math.Sqrt(squares / float64(quoted.Rows))
		if len(view.Answers.Lines) != quoted.Rows || math.Abs(drawn/float64(*quoted.RMSE)-1) > 0.01 {
			t.Errorf("by %s, %d rows are drawn with the error %v, and %d are quoted with %v",
				spec.SplitBy, len(view.Answers.Lines), drawn, quoted.Rows, *quoted.RMSE)
		}
	}
}

func TestResidualsAreSetOutByGroupAndInTime(t *testing.T) {
	residuals := views.WithData(fitVisits(t, experiments.Spec{SplitBy: validate.ByGroups})).Fit().Residuals
	groups := residuals.ByGroup
	if groups.Column != "patient" || groups.Labels[0] != "Zebulon00" || groups.Labels[11] != "Zebulon11" {
		t.Errorf("the values of %s are in the order %v", groups.Column, groups.Labels)
	}
	for r, line := range residuals.Lines {
		want := fmt.Sprintf("Zebulon%02d", (line-2)/8)
		if groups.Labels[groups.Groups[r]] != want {
			t.Fatalf("line %d is drawn in the group %s", line, groups.Labels[groups.Groups[r]])
		}
	}
	times := residuals.ByTime
	if times.Axis.Type != table.Date || len(times.Means) != 8 || times.MeanTimes[7]-times.MeanTimes[0] != 7 {
		t.Errorf("eight days of twelve rows have means at %v, on the axis %+v", times.MeanTimes, times.Axis)
	}
}

func TestWithoutTheDataNoOutputHasAGroupsLabelOrOffset(t *testing.T) {
	result := fitVisits(t, experiments.Spec{SplitBy: validate.ByGroups})
	secrets := []string{"Zebulon", fmt.Sprint(result.Model.Groups.Offsets[0][0]), `"by_time"`}
	for _, secret := range secrets {
		if !strings.Contains(outputsOfVisits(t, views.WithData(result)), secret) {
			t.Errorf("the owner is not given %s, so the search shows nothing", secret)
		}
	}
	shared, err := views.WithoutData(result)
	must(t, err)
	for _, secret := range secrets {
		if strings.Contains(outputsOfVisits(t, shared), secret) {
			t.Errorf("a reader without the data is given %s", secret)
		}
	}
}

func outputsOfVisits(t *testing.T, s *views.Source) string {
	t.Helper()
	return strings.Join(slices.Collect(maps.Values(outputsAt(t, s, views.Selection{}))), "")
}

func TestTheMethodsSayHowTheModelWasTested(t *testing.T) {
	for want, spec := range map[string]experiments.Spec{
		"cross-validation over 12 values of patient":       {SplitBy: validate.ByGroups},
		"the rows up to some point in day":                 {SplitBy: validate.ByTime},
		"the reported model was trained on all 96 rows":    {SplitBy: validate.ByRows},
		"24 were held out (all those of 3 values of":       {SplitBy: validate.ByGroups, Holdout: new(0.25)},
		"No row was held out, so the error on new data is": {Holdout: new(0.0)},
	} {
		got := views.WithData(fitVisits(t, spec)).Methods()
		if !strings.Contains(got, want) || !strings.Contains(got, "Each value of patient had a random intercept") {
			t.Errorf("%q does not say %q", got, want)
		}
	}
}

func TestWithNothingFoundNoInputIsPreferred(t *testing.T) {
	result := fitVisits(t, experiments.Spec{SplitBy: validate.ByGroups})
	if views.WithData(result).Fit().Relevance[0].Input != "dose" {
		t.Fatal("the dose should matter most")
	}
	result.Summary.Finding = validate.Nothing
	source := views.WithData(result)
	if len(source.Fit().Relevance) > 0 || !slices.IsSorted(source.ByRelevance()) {
		t.Errorf("the relevance is %v, and the order %v", source.Fit().Relevance, source.ByRelevance())
	}
}

func TestARunThatWasStoredWithoutAValidationShowsItsTestRows(t *testing.T) {
	result := fitVisits(t, experiments.Spec{SplitBy: validate.ByRows, Holdout: new(0.25)})
	metrics := result.Summary.Metrics
	metrics.Test.Range = nil
	result.Summary.Metrics = experiments.Metrics{Train: metrics.Train, Test: metrics.Test, Linear: metrics.Linear}
	result.Summary.Validation = nil
	result.Summary.Finding = ""
	result.Detail.HeldOut = nil
	result.Model.Groups = nil
	view := views.WithData(result).Fit()
	if view.Answers.Training != 72 || len(view.Answers.Lines) != 96 || view.Meaning != "" || len(view.Relevance) == 0 {
		t.Errorf("the view is %+v", view)
	}
}

func TestALongTailedTargetIsDrawnOnLogarithmicScales(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	lines := []string{"x,y"}
	for range 100 {
		x := rng.NormFloat64()
		lines = append(lines, fmt.Sprintf("%.4f,%.5g", x, math.Exp(3*x+rng.NormFloat64())))
	}
	rows, err := table.Read(strings.NewReader(strings.Join(lines, "\n")), table.Options{})
	must(t, err)
	for link, want := range map[fit.LinkChoice]bool{"": true, fit.Identity: false} {
		spec := experiments.Spec{Target: "y", Link: link, Holdout: new(0.2)}
		result, err := experiments.Run(t.Context(), rows, spec, experiments.Options{Detail: true})
		must(t, err)
		answers := views.WithData(result).Fit().Answers
		if answers.Log != want || want && slices.Min(answers.Predicted) <= 0 {
			t.Errorf("with the link %q, log is %v and the least prediction %v", link, answers.Log, slices.Min(answers.Predicted))
		}
	}
}
