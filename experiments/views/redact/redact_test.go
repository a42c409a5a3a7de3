package redact

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/models"
	"basislab/models/table"
)

func fitCurve(t *testing.T, recipe string) *experiments.Result {
	t.Helper()
	example := examples.Find("curve")
	rows, err := table.Read(strings.NewReader(example.CSV()), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	spec := experiments.Spec{Target: example.Target, Model: recipe}
	stored, err := experiments.Run(t.Context(), rows, spec, experiments.Options{Detail: true, Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

func withoutData(t *testing.T, stored *experiments.Result) *Result {
	t.Helper()
	r, err := WithoutData(stored)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// collectTypes adds every type that another package can reach from a value of type t, through exported fields.
func collectTypes(t reflect.Type, reached map[reflect.Type]bool) {
	if reached[t] {
		return
	}
	reached[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		collectTypes(t.Elem(), reached)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() {
				collectTypes(field.Type, reached)
			}
		}
	}
}

func TestNoFieldOfAResultLeadsToRows(t *testing.T) {
	fromResult := map[reflect.Type]bool{}
	collectTypes(reflect.TypeFor[Result](), fromResult)
	fromRows := map[reflect.Type]bool{}
	collectTypes(reflect.TypeFor[Rows](), fromRows)
	holders := []reflect.Type{
		reflect.TypeFor[experiments.Rows](), reflect.TypeFor[experiments.HeldOut](), reflect.TypeFor[Sample](),
	}
	for _, holder := range holders {
		if fromResult[holder] || !fromRows[holder] {
			t.Errorf("%v must be reached through Rows, and only so", holder)
		}
	}
}

func TestOnlyAReaderWithTheDataGetsRows(t *testing.T) {
	stored := fitCurve(t, "prbfn")
	rows, ok := WithData(stored).Rows()
	if !ok || len(rows.Train.Lines) == 0 || len(rows.ReplayAnchors) == 0 {
		t.Fatal("the owner gets no rows, or no anchors")
	}

	shared := withoutData(t, stored)
	if rows, ok := shared.Rows(); ok || rows != nil {
		t.Error("a reader without the data gets rows")
	}
	for _, frame := range shared.Replay {
		if frame.Anchors != nil {
			t.Errorf("a step of the replay names the rows %v", frame.Anchors)
		}
	}

	stored.Detail.Synthetic = true
	if _, ok := WithData(stored).Rows(); ok {
		t.Error("synthetic rows pass for the table's")
	}
}

func TestAModelThatHoldsRowsIsRefusedWithoutTheData(t *testing.T) {
	_, err := WithoutData(fitCurve(t, "knn"))
	if !errors.Is(err, ErrHoldsRows) {
		t.Errorf("got %v", err)
	}
}

func TestRangesAreConcealedInACopyOfTheModel(t *testing.T) {
	stored := fitCurve(t, "linear")
	if withoutData(t, stored).Model != stored.Model {
		t.Error("a model with nothing to conceal was copied")
	}

	stored.Detail.Ranges = [][2]Float{{-100, 100}, {-200, 200}}
	shown := withoutData(t, stored).Model
	if shown.Target.High != 100 || shown.Inputs[0].High != 200 {
		t.Errorf("the reader sees ranges up to %v and %v", shown.Target.High, shown.Inputs[0].High)
	}
	if stored.Model.Target.High == 100 || stored.Model.Inputs[0].High == 200 {
		t.Error("the stored model was changed")
	}
}

func TestGroupsAreTakenOutOfACopyOfTheModelAndEveryLaterReaderIsTold(t *testing.T) {
	for _, synthetic := range []bool{false, true} {
		stored := fitCurve(t, "linear")
		stored.Detail.Synthetic = synthetic
		stored.Model.Groups = &models.Groups{Column: "patient", Labels: []string{"Ada"}, Offsets: [][]float64{{1}}, Narrowing: 1}
		shared := withoutData(t, stored)
		copied := &experiments.Result{Model: shared.Model, Summary: shared.Summary, Detail: shared.Portable()}
		readers := map[string]*Result{"share": shared, "copy": WithData(copied), "copy's share": withoutData(t, copied)}
		for reader, r := range readers {
			told := strings.Count(strings.Join(r.Summary.Notes, " "), `as for a new value of "patient"`)
			if r.Model.Groups != nil || told != 1 {
				t.Errorf("the %s has the groups %v and the notes %q", reader, r.Model.Groups, r.Summary.Notes)
			}
		}
		owners := WithData(stored)
		if owners.Model.Groups == nil || owners.DescribeWithheld() != "" {
			t.Error("the owner lost the groups")
		}
	}
}

func TestACopyWithoutTheDataShowsTheSameFiguresAndMeasuresNothing(t *testing.T) {
	stored := fitCurve(t, "hybrid")
	owners := WithData(stored)
	saved, err := json.Marshal(withoutData(t, stored).Portable())
	if err != nil {
		t.Fatal(err)
	}
	copied := &experiments.Result{Model: stored.Model, Summary: stored.Summary}
	if err := json.Unmarshal(saved, &copied.Detail); err != nil {
		t.Fatal(err)
	}

	r := WithData(copied)
	if !reflect.DeepEqual(r.Regions(), owners.Regions()) || !reflect.DeepEqual(r.digest.Units, owners.digest.Units) {
		t.Error("the copy's regions or units differ from the original's")
	}
	if _, ok := r.Rows(); ok || r.Replay != nil {
		t.Error("the copy has rows or a replay")
	}
	if !math.IsNaN(float64(r.TrainingError(r.Model.Network))) {
		t.Error("the copy measures an error on no rows")
	}
}
