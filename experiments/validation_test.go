package experiments_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/models"
	"basislab/models/table"
)

func preview(t *testing.T, rows string, spec experiments.Spec) experiments.Plan {
	t.Helper()
	spec.Target = "y"
	plan, err := experiments.Preview(read(t, rows), spec)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// withColumn is 120 rows of a line, and a column that has nothing to do with it.
func withColumn(name string, cell func(r int) any) string {
	rng := newRand(1)
	return generate(name+",a,y", 120, func(r int) []any {
		a := rng.NormFloat64()
		return []any{cell(r), a, a + rng.NormFloat64()}
	})
}

func TestTheUsualStructuresAreFound(t *testing.T) {
	inSixes := func(r int) any { return 300 + r/6 }
	inTwoPasses := func(r int) any { return r % 70 / 7 }
	subjects := visitRows(1, 30, "x", noEffect)
	cases := map[string]struct {
		rows   string
		spec   experiments.Spec
		kind   validate.Kind
		column string
	}{
		"numbered subjects":           {withColumn("Subject", inSixes), experiments.Spec{}, validate.ByGroups, "Subject"},
		"subjects in two passes":      {withColumn("Dog", inTwoPasses), experiments.Spec{}, validate.ByGroups, "Dog"},
		"a name in camel case":        {withColumn("PatientID", inSixes), experiments.Spec{}, validate.ByGroups, "PatientID"},
		"a label of any name":         {subjects, experiments.Spec{}, validate.ByGroups, "x"},
		"subjects with no label":      {subjects, ignoring("x"), validate.ByGroups, ""},
		"subjects with one covariate": {subjects, ignoring("x", "age"), validate.ByGroups, ""},
		"repeated measurements":       {replicatedRows(1, 50), experiments.Spec{}, validate.ByGroups, ""},
		"dates":                       {datedRows(50, 0), experiments.Spec{}, validate.ByTime, "date"},
		"years":                       {withColumn("Year", inSixes), experiments.Spec{}, validate.ByTime, "Year"},
		"drift":                       {walkRows(1, 100), experiments.Spec{}, validate.ByTime, ""},
	}
	for name, c := range cases {
		plan := preview(t, c.rows, c.spec)
		if plan.Validation.Kind != c.kind || plan.Validation.Column != c.column || len(plan.Found) != 1 {
			t.Errorf("%s: %+v", name, plan)
		}
	}
}

func ignoring(columns ...string) experiments.Spec {
	spec := experiments.Spec{Columns: map[string]table.Type{}}
	for _, column := range columns {
		spec.Columns[column] = experiments.Ignore
	}
	return spec
}

func TestIndependentRowsAreLeftAlone(t *testing.T) {
	rng := newRand(1)
	noise := rng.NormFloat64
	sparseLabels := []string{"", "", "", "", "p", "q"}
	tables := map[string]string{
		"a lone curve":     generate("time,y", 200, func(r int) []any { return []any{r, math.Sin(float64(r) / 5)} }),
		"a sorted input":   generate("x,z,y", 200, func(r int) []any { return []any{r, noise(), math.Sin(float64(r) / 5)} }),
		"a sorted target":  generate("x,y", 200, func(r int) []any { return []any{noise(), r * r} }),
		"sorted classes":   generate("x,y", 200, func(r int) []any { return []any{noise(), "abc"[r/70 : r/70+1]} }),
		"a grid":           generate("u,v,y", 400, func(r int) []any { return []any{r / 20, r % 20, r / 20 * (r % 20)} }),
		"a factorial":      generate("u,v,y", 120, func(r int) []any { return []any{r % 4, r % 3, float64(r%12) + noise()} }),
		"sorted in cells":  generate("u,v,y", 120, func(r int) []any { return []any{r / 30, r / 5 % 6, r%5 + r/5*7%6} }),
		"only a label":     generate("plant,y", 60, func(r int) []any { return []any{"abcdef"[r/10 : r/10+1], noise()} }),
		"schooling":        withColumn("school", func(int) any { return 6 + rng.IntN(14) }),
		"a few treatments": withColumn("group", func(r int) any { return r / 20 }),
		"dates of birth":   strings.Replace(datedRows(100, 0), "date", "birth date", 1),
		"mostly empty":     withColumn("family", func(r int) any { return sparseLabels[r%len(sparseLabels)] }),
	}
	for name, rows := range tables {
		plan := preview(t, rows, experiments.Spec{})
		if plan.Validation.Kind != validate.ByRows || len(plan.Found) > 0 {
			t.Errorf("%s: %+v", name, plan)
		}
	}
}

func TestTheUserOverrulesWhatIsFound(t *testing.T) {
	subjects := visitRows(1, 12, "subject", noEffect)
	none := run(t, subjects, experiments.Spec{Target: "y", Model: "linear"}.AsPublished())
	isInput := slices.Contains(none.Summary.Inputs, "subject")
	if none.Summary.Validation.Kind != validate.ByRows || !isInput || none.Model.Groups != nil {
		t.Errorf("without groups: %+v", none.Summary)
	}
	if preview(t, subjects, experiments.Spec{Group: experiments.NoColumn}).Validation.Kind != validate.ByRows {
		t.Error("the groups came back as time")
	}
	leftOut := experiments.Spec{Target: "y", Model: "linear", Columns: ignoring("subject").Columns}
	if run(t, subjects, leftOut).Model.Groups != nil {
		t.Error("the model has the labels of a column that was left out")
	}
	byMeasure := run(t, subjects, experiments.Spec{Target: "y", Model: "linear", Group: "bmi"})
	if byMeasure.Summary.Validation.Column != "bmi" || !slices.Contains(byMeasure.Summary.Inputs, "bmi") {
		t.Errorf("grouped by a measurement: %+v", byMeasure.Summary)
	}
	plan := preview(t, subjects, experiments.Spec{SplitBy: validate.ByRows})
	if plan.Validation.Kind != validate.ByRows || plan.Group != "subject" {
		t.Errorf("split by rows: %+v", plan)
	}
	plan = preview(t, subjects, experiments.Spec{Time: "dose"})
	if plan.Validation.Kind != validate.ByTime || plan.Validation.Column != "dose" {
		t.Errorf("with a chosen time: %+v", plan)
	}
}

func TestARoleThatCannotServeIsRefused(t *testing.T) {
	rows := withColumn("sex", func(r int) any { return "fm"[r%2 : r%2+1] })
	specs := map[string]experiments.Spec{
		`has no column "patient"`:         {Group: "patient"},
		"cannot also be the group":        {Group: "y"},
		"makes 2 groups":                  {Group: "sex"},
		"holds neither dates nor numbers": {Time: "sex"},
		"no groups to split by":           {SplitBy: validate.ByGroups},
		`not by "moon"`:                   {SplitBy: "moon"},
		`not "probit"`:                    {Link: "probit"},
	}
	for want, spec := range specs {
		spec.Target = "y"
		_, err := experiments.Preview(read(t, rows), spec)
		wantError(t, err, want)
	}
	_, err := experiments.Preview(read(t, visitRows(1, 6, "subject", noEffect)), experiments.Spec{Target: "y", Folds: 8})
	wantError(t, err, "fill only 6 of 8 folds")
}

func TestZeroAndOneAreClassesAndAFewIntegersAnAmount(t *testing.T) {
	coded := func(codes int) string {
		return generate("x,y", 40, func(r int) []any { return []any{math.Sin(float64(r)), r * r % 7 % codes} })
	}
	if preview(t, coded(2), experiments.Spec{}).Task != models.Classification {
		t.Error("0 and 1 are no classes")
	}
	asNumber := preview(t, coded(2), experiments.Spec{Columns: map[string]table.Type{"y": table.Number}})
	if asNumber.Task != models.Regression || asNumber.FewIntegers {
		t.Errorf("as a number: %+v", asNumber)
	}
	r := run(t, coded(5), experiments.Spec{Target: "y", Model: "linear"})
	wantNote(t, r, "only 4 different whole numbers")
	if r.Summary.Task != models.Regression || !preview(t, coded(5), experiments.Spec{}).FewIntegers {
		t.Errorf("a few integers: %+v", r.Summary)
	}
}

func TestOnlyUpTo5000RowsAreCrossValidated(t *testing.T) {
	for rows, want := range map[int]int{9: 0, 300: 10, 5000: 5, 5001: 1} {
		folds := preview(t, independentRows(1, rows, math.Max), experiments.Spec{}).Validation.Folds
		if folds != want {
			t.Errorf("%d rows get %d folds", rows, folds)
		}
	}
}
