package datacheck

import (
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/experiments/validate"
	"basislab/experiments/views/profile"
	"basislab/internal/lab"
	"basislab/models/fit"
	"basislab/models/sphere"
	"basislab/models/table"
)

// plannedForm fills the form over a table, and gives it the lab's plan.
func plannedForm(t *testing.T, text string, typed url.Values) Form {
	t.Helper()
	rows, err := table.Read(strings.NewReader(text), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	change, err := ChangeOf(typed)
	if err != nil {
		t.Fatal(err)
	}
	dataset := lab.Dataset{Profile: profile.NewProfile(rows, change.Types), Types: change.Types}
	dataset.Rows = rows.Rows()
	f := NewForm(dataset, typed)
	plan, err := experiments.Preview(rows, f.SpecToPlan())
	if err != nil {
		return f.WithPlanProblem(err.Error())
	}
	return f.WithPlan(plan)
}

// codes is a table whose target takes so many whole numbers, from 0.
func codes(rows, values int) string {
	lines := []string{"x,y"}
	for row := range rows {
		lines = append(lines, fmt.Sprintf("%d.5,%d", row*37%101, row%values))
	}
	return strings.Join(lines, "\n")
}

func TestTheLineBesideFitSaysWhatWillBeDone(t *testing.T) {
	patients := examples.Find("patients").CSV()
	for _, c := range []struct{ table, query, want string }{
		{patients, "", "as a number, cross-validated on new patients"},
		{patients, "split_by=rows", "as a number, cross-validated on new rows"},
		{patients, "holdout=30", "as a number, testing on new patients, about 30% of the rows"},
		{patients, "holdout=30&time=dose&split_by=time", "as a number, testing on the latest 30% of the rows"},
		{patients, "holdout=0", "as a number, with no row held out"},
		{patients, "group=response", `as a number, but "response" is the target`},
		{codes(60, 2), "", "as a class, cross-validated on new rows"},
		{codes(60, 2), "type:y=number", "as a number, cross-validated on new rows"},
		{codes(60, 2), "link=logit", "as a number, cross-validated on new rows"},
		{codes(60, 5), "", "as a class or a number, cross-validated on new rows"},
		{codes(60, 5), "type:y=category&link=log", "as a class, cross-validated on new rows"},
		{codes(6, 2), "", "as a class, with too few rows to hold any out"},
	} {
		typed, _ := url.ParseQuery(c.query)
		got := plannedForm(t, c.table, typed).describe()
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%q gives %q, want %q", c.query, got, c.want)
		}
	}
}

func TestWhatTheLabFoundIsNoChoiceOfTheUsers(t *testing.T) {
	for target, text := range map[string]string{"response": examples.Find("patients").CSV(), "y": codes(60, 2)} {
		spec, err := plannedForm(t, text, url.Values{"target": {target}}).Spec()
		if err != nil || !spec.IsAutomatic() || spec.Group != "" || spec.Time != "" || len(spec.Columns) > 0 {
			t.Errorf("the form asks for %+v, with the error %v", spec, err)
		}
	}
}

func TestAFewIntegersAreNeitherFittedNorComparedUntilTheUserHasAnswered(t *testing.T) {
	for answer, refused := range map[string]bool{"": true, "type:y=number": false, "type:y=category": false} {
		typed, _ := url.ParseQuery("target=y&" + answer)
		f := plannedForm(t, codes(60, 5), typed)
		_, fitErr := f.Spec()
		_, comparisonErr := f.Comparison()
		if (fitErr != nil) != refused || (comparisonErr != nil) != refused {
			t.Errorf("the answer %q gives %v and %v", answer, fitErr, comparisonErr)
		}
	}
}

func TestTheFormAsksAgainForWhatARunAskedFor(t *testing.T) {
	automatic := experiments.Spec{Target: "response", Model: "linear", Settings: fit.Settings{}, Columns: map[string]table.Type{}}
	chosen := automatic
	chosen.Group, chosen.Time = "patient", experiments.NoColumn
	chosen.SplitBy = validate.ByRows
	chosen.Link = fit.Log
	chosen.Holdout = new(0.25)
	converted := lab.Run{Spec: automatic.OnAllRows(), Conversion: &sphere.Conversion{To: "radial"}}
	for _, c := range []struct {
		run  lab.Run
		want experiments.Spec
	}{
		{lab.Run{Spec: automatic}, automatic},
		{lab.Run{Spec: chosen}, chosen},
		{lab.Run{Spec: automatic.OnAllRows()}, automatic.OnAllRows()},
		{converted, automatic},
	} {
		got, err := plannedForm(t, examples.Find("patients").CSV(), FieldsOf(c.run)).Spec()
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %+v and %v, want %+v", got, err, c.want)
		}
	}
}

func TestAMeasurementThatMarksTheGroupsIsStillShownAsAnInput(t *testing.T) {
	for group, want := range map[string]string{"patient": "it labels the groups", "age": ""} {
		f := plannedForm(t, examples.Find("patients").CSV(), url.Values{"group": {group}})
		column, _ := f.column(group)
		if f.found().Group != group || f.whyNoInput(column) != want {
			t.Errorf("the group is %q, and %s is left out because %q", f.found().Group, group, f.whyNoInput(column))
		}
	}
}
