package experiments_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views"
	"basislab/models"
	"basislab/models/fit"
)

var automatic = experiments.Spec{Target: "y"}

// onFreshRows returns a model's typical error on a table, and the share of it that the intervals hold.
func onFreshRows(t *testing.T, m *models.Model, rows string) (rmse, held float64) {
	t.Helper()
	p, err := m.Predict(read(t, rows))
	if err != nil {
		t.Fatal(err)
	}
	y := numbersIn(t, rows, "y")
	for r, actual := range y {
		if p.Lower[r] <= actual && actual <= p.Upper[r] {
			held += 1 / float64(len(y))
		}
	}
	return floats.Distance(p.Answers.Data, y, 2) / math.Sqrt(float64(len(y))), held
}

// wantHonest checks the stated error and the intervals on fresh rows, and that the model is within a fifth of the best error.
func wantHonest(t *testing.T, r *experiments.Result, fresh string, bestError float64) {
	t.Helper()
	rmse, held := onFreshRows(t, r.Model, fresh)
	ratio := float64(*r.Summary.Metrics.Test.RMSE) / rmse
	if ratio < 0.75 || ratio > 1.4 || held < 0.8 || rmse > 1.2*bestError {
		t.Errorf("the true error is %.2f, the stated one %.2f of that, and the intervals hold %.2f", rmse, ratio, held)
	}
}

func wantVerdict(t *testing.T, r *experiments.Result, finding validate.Finding, words ...string) {
	t.Helper()
	verdict := views.Verdict(r.Model.Target, r.Summary)
	lacksWord := slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(verdict, word) })
	if r.Summary.Finding != finding || lacksWord {
		t.Errorf("the finding is %s, and the verdict: %s", r.Summary.Finding, verdict)
	}
}

func TestASmallTableIsCrossValidatedAndItsModelTrainedOnEveryRow(t *testing.T) {
	rows := independentRows(1, 120, func(a, b float64) float64 { return a * b })
	r := run(t, rows, automatic)
	metrics := r.Summary.Metrics
	want := experiments.Validation{Kind: validate.ByRows, Folds: 10, CrossValidated: true}
	if *r.Summary.Validation != want || metrics.Train.Rows != 120 || metrics.Test.Rows != 120 || metrics.Baseline.Rows != 120 {
		t.Errorf("%+v trained on %d rows and tested %d", r.Summary.Validation, metrics.Train.Rows, metrics.Test.Rows)
	}
	if !slices.Equal(encode(t, r.Model), encode(t, run(t, rows, automatic.OnAllRows()).Model)) {
		t.Error("the model is not that of all the rows")
	}
}

func TestTheFindingTellsNoiseALineAndACurveApart(t *testing.T) {
	const seeds = 10
	truths := map[validate.Finding]func(a, b float64) float64{
		validate.Nothing:   func(_, _ float64) float64 { return 0 },
		validate.Linear:    func(a, b float64) float64 { return a - b },
		validate.Nonlinear: func(a, _ float64) float64 { return 3 * math.Sin(2*a) },
	}
	for want, truth := range truths {
		var findings []validate.Finding
		for seed := range uint64(seeds) {
			findings = append(findings, run(t, independentRows(seed, 60, truth), automatic).Summary.Finding)
		}
		wrong := slices.DeleteFunc(findings, func(f validate.Finding) bool { return f == want })
		if len(wrong) > seeds/10 {
			t.Errorf("for %s it found %v", want, wrong)
		}
	}
}

func TestRepeatedMeasurementsAreNotMemorised(t *testing.T) {
	r := run(t, replicatedRows(1, 100), automatic)
	wantVerdict(t, r, validate.Linear, "A line does as well", "on new groups")
	wantHonest(t, r, replicatedRows(2, 1000), 1)
}

func TestSubjectsWithNoEffectGiveNothing(t *testing.T) {
	r := run(t, visitRows(1, 30, "patient", noEffect), automatic)
	wantVerdict(t, r, validate.Nothing, "Nothing was found", "on new patients", "On new rows of known patients")
	wantHonest(t, r, visitRows(2, 300, "patient", noEffect), math.Hypot(4, 1))
	if slices.Contains(r.Summary.Inputs, "patient") {
		t.Errorf("the inputs are %v", r.Summary.Inputs)
	}
}

func TestACurveWithinSubjectsIsFoundAndAKnownSubjectGetsItsOwnLevel(t *testing.T) {
	effect := func(dose float64) float64 { return 3 * math.Sin(dose) }
	rows := visitRows(1, 30, "code", effect)
	r := run(t, rows, automatic)
	wantVerdict(t, r, validate.Nonlinear, "on new groups (column code)")
	wantHonest(t, r, visitRows(2, 300, "code", effect), math.Hypot(4, 1))

	_, notes := predictWithNotes(t, r.Model, "code,age,bmi,dose / S1-3,50,26,5 / s99,50,26,5")
	if notes[0] != "" || !strings.Contains(notes[1], "code is new") {
		t.Errorf("the notes are %q", notes)
	}
	known := r.Summary.Metrics.Others[0].Test
	decoded, err := models.Decode(encode(t, r.Model))
	if err != nil {
		t.Fatal(err)
	}
	rmse, held := onFreshRows(t, decoded, rows)
	if *known.RMSE > 1.3 || rmse > 1.1 || held < 0.85 || held > 0.99 {
		t.Errorf("known subjects: error %.2f held out, %.2f in training, with %.2f held", *known.RMSE, rmse, held)
	}
}

func TestAnEffectWithinSubjectsIsFoundHoweverMuchTheyDiffer(t *testing.T) {
	for seed := range uint64(5) {
		rows := visitRows(seed, 30, "patient", func(dose float64) float64 { return dose / 4 })
		r := run(t, rows, experiments.Spec{Target: "y", Model: "linear"})
		wantVerdict(t, r, validate.Linear)
		explains := strings.Contains(views.Verdict(r.Model.Target, r.Summary), "differences within patients")
		if explains != (*r.Summary.Metrics.Test.RMSE >= *r.Summary.Metrics.Baseline.RMSE) {
			t.Errorf("the verdict does not suit its errors: %s", views.Verdict(r.Model.Target, r.Summary))
		}
	}
}

func TestEveryKindOfRecipeAllowsForGroups(t *testing.T) {
	for _, recipe := range []string{"mlp", "grbf", "gp", "linear"} {
		t.Run(recipe, func(t *testing.T) {
			r := run(t, replicatedRows(1, 100), experiments.Spec{Target: "y", Model: recipe, Holdout: new(0.0)})
			rmse, held := onFreshRows(t, r.Model, replicatedRows(2, 1000))
			if rmse > 1.2 || held < 0.8 || held > 0.97 {
				t.Errorf("at a noise of 1 the error is %.2f, and the intervals hold %.2f", rmse, held)
			}
		})
	}
}

func TestUnrelatedRandomWalksGiveNothingOnLaterRows(t *testing.T) {
	wantVerdict(t, run(t, walkRows(1, 300), automatic), validate.Nothing, "on later rows")
}

func TestADateIsQuotedOnlyWhereTimeMatters(t *testing.T) {
	wantVerdict(t, run(t, datedRows(300, 0.9), automatic), validate.Linear, "on the next 60 days")
	wantVerdict(t, run(t, datedRows(300, 0), automatic), validate.Linear, "on new rows", "On the next 60 days")
	asked := experiments.Spec{Target: "y", Time: "date", Holdout: new(0.1)}
	wantVerdict(t, run(t, datedRows(300, 0), asked), validate.Linear, "on the last 30 days")
}

func TestAGivenModelIsScoredOnTheRowsThatItsFitHeldOut(t *testing.T) {
	tables := []string{visitRows(1, 20, "subject", noEffect), replicatedRows(1, 60), walkRows(1, 200), datedRows(100, 0)}
	for _, rows := range tables {
		spec := experiments.Spec{Target: "y", Model: "linear", Holdout: new(0.3), Seed: 4}
		fitted := run(t, rows, spec)
		same := spec.AsValidated(fitted.Summary.Validation)
		r, err := experiments.Evaluate(t.Context(), fitted.Model, read(t, rows), same, nil, experiments.Options{})
		if err != nil {
			t.Fatal(err)
		}
		scoresAlike := reflect.DeepEqual(r.Summary.Metrics.Test, fitted.Summary.Metrics.Test)
		if fitted.Summary.Validation.Kind == validate.ByRows || !scoresAlike {
			t.Errorf("%+v was scored again as %+v", fitted.Summary.Validation, r.Summary.Validation)
		}
	}
}

func TestThreadsChangeNothingAndProgressReachesTheEnd(t *testing.T) {
	var results []*experiments.Result
	for _, threads := range []int{1, 4} {
		var last fit.Progress
		options := experiments.Options{Threads: threads, Report: func(p fit.Progress) { last = p }}
		r, err := experiments.Run(t.Context(), read(t, visitRows(1, 12, "subject", math.Sqrt)), automatic, options)
		if err != nil {
			t.Fatal(err)
		}
		if last.Stage != "Cross-validating: 20 of 20 fits done" || last.Fraction != 1 || len(last.Steps) == 0 {
			t.Errorf("the progress ends at %v of %q", last.Fraction, last.Stage)
		}
		results = append(results, r)
	}
	sameModel := slices.Equal(encode(t, results[0].Model), encode(t, results[1].Model))
	if !sameModel || !reflect.DeepEqual(results[0].Summary, results[1].Summary) {
		t.Errorf("one thread gives %+v, and four %+v", results[0].Summary, results[1].Summary)
	}
}

func TestARecipeThatCannotTakeEveryRowGetsAHoldout(t *testing.T) {
	rows := independentRows(1, 2001, math.Max)
	spec := experiments.Spec{Target: "y", Model: "spline"}
	r, err := experiments.Run(t.Context(), read(t, rows), spec, experiments.Options{Threads: 2})
	if err != nil || r.Summary.Validation.CrossValidated || r.Summary.Metrics.Test.Rows != 400 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAFoldThatLacksTheOnlyEventIsStillScored(t *testing.T) {
	rows := generate("x,y", 40, func(r int) []any { return []any{math.Sin(float64(r)), r / 39} })
	test := run(t, rows, automatic).Summary.Metrics.Test
	if !reflect.DeepEqual(test.Confusion[1], []int{1, 0}) || test.Rows != 40 {
		t.Errorf("the confusion is %v", test.Confusion)
	}
}

func TestARowWithoutATargetChangesNoScore(t *testing.T) {
	rng := newRand(1)
	rows := generate("a,y", 100, func(int) []any {
		a := rng.NormFloat64()
		return []any{a, math.Exp(1.5*a + 0.4*rng.NormFloat64())}
	})
	whole := run(t, rows, automatic).Summary.Metrics
	gapped := run(t, rows+" / 0.5,", automatic).Summary.Metrics
	if whole.LinearLink != models.LogLink || !reflect.DeepEqual(whole, gapped) {
		t.Errorf("with the link %q, the error %v became %v", whole.LinearLink, *whole.Test.RMSE, *gapped.Test.RMSE)
	}
}

func TestAStrongEffectIsFoundHoweverTheRowsAreHeldOut(t *testing.T) {
	rng := newRand(1)
	var x []float64
	marked := generate("split,a,y", 150, func(r int) []any {
		if r%3 == 0 {
			x = normals(rng, 2)
		}
		part := "train"
		if r >= 120 {
			part = "test"
		}
		return []any{part, x[0], 3*x[0] + x[1]}
	})
	largeCounts := generate("a,y", 40, func(r int) []any {
		a := math.Pow(1.2, float64(r*7%40))
		return []any{a, math.Round(a + math.Sqrt(a)*rng.NormFloat64())}
	})
	cases := map[string]experiments.Spec{
		visitRows(1, 6, "subject", func(dose float64) float64 { return 3 * dose }): {Holdout: new(0.2)},
		marked:      {SplitColumn: "split"},
		largeCounts: {},
	}
	for rows, spec := range cases {
		spec.Target = "y"
		spec.Model = "linear"
		wantVerdict(t, run(t, rows, spec), validate.Linear)
	}
}
