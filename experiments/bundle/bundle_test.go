package bundle

import (
	"archive/zip"
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/experiments/validate"
	"basislab/experiments/views"
	"basislab/models/fit"
	"basislab/models/table"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// packCurve fits the curve example, and packs it with a stand-in for the model file.
func packCurve(t *testing.T, record Record) []byte {
	t.Helper()
	rows, err := table.Read(strings.NewReader(examples.Find("curve").CSV()), table.Options{})
	must(t, err)
	result, err := experiments.Run(t.Context(), rows, record.Spec, experiments.Options{Detail: true, Threads: 2})
	must(t, err)
	packed, err := Pack(record, []byte("the model"), views.WithData(result))
	must(t, err)
	return packed
}

func recordOf(recipe string) Record {
	return Record{Job: experiments.Job{Spec: experiments.Spec{Target: "signal", Model: recipe}}}
}

func namesIn(t *testing.T, packed []byte) []string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	must(t, err)
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	return names
}

func TestTheZipHoldsEachRegisteredView(t *testing.T) {
	names := namesIn(t, packCurve(t, recordOf("hybrid")))
	for _, view := range views.AllViews() {
		held := slices.Contains(names, "plots/"+view.Name+".json") || slices.Contains(names, "plots/"+view.Name+"-1.json")
		if held == view.SkipZip {
			t.Errorf("view %s has SkipZip %v, and the zip holds %v", view.Name, view.SkipZip, names)
		}
	}
}

func TestTheZipLeavesOutATabThatDoesNotApply(t *testing.T) {
	names := namesIn(t, packCurve(t, recordOf("grbf")))
	if slices.Contains(names, "plots/audit-1.json") || !slices.Contains(names, "plots/units-1.json") {
		t.Errorf("a network of Gaussians gives %v", names)
	}
}

func TestPagesOfUnitsAreBounded(t *testing.T) {
	for units, want := range map[int]int{0: 0, 24: 1, 25: 2, 100_000: 10} {
		files := filesOf(views.UnitsTab.Views[0], units)
		if len(files) != want {
			t.Errorf("%d units give %d files, want %d", units, len(files), want)
		}
	}
}

func TestUnpackGivesBackWhatWasPacked(t *testing.T) {
	want := recordOf("linear")
	want.Spec.Group = experiments.NoColumn
	want.Spec.Time = "time"
	want.Spec.SplitBy = validate.ByTime
	want.Spec.Link = fit.Identity
	want.Source = []byte("the source")
	want.DataSHA256 = Checksum([]byte("the table"))
	got, model, err := Unpack(packCurve(t, want))
	must(t, err)
	want.Format = format
	if !reflect.DeepEqual(got, want) || string(model) != "the model" {
		t.Errorf("got %+v and %q, want %+v", got, model, want)
	}
}

func TestAZipOfTheFirstFormatAsksForNoGroupsTimeOrLink(t *testing.T) {
	packed, err := compress(map[string][]byte{recordFile: []byte(`{"format": 1, "spec": {"target": "y", "holdout": 0.2}}`)})
	must(t, err)
	record, _, err := Unpack(packed)
	must(t, err)
	want := experiments.Spec{Target: "y", Holdout: new(0.2), Group: "none", Time: "none", Link: fit.Identity}
	if !reflect.DeepEqual(record.Spec, want) {
		t.Errorf("got %+v, want %+v", record.Spec, want)
	}
}

func TestUnpackRefusesOtherFiles(t *testing.T) {
	zipped := func(name, content string) []byte {
		packed, err := compress(map[string][]byte{name: []byte(content)})
		must(t, err)
		return packed
	}
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"no zip":       {[]byte("x,y\n1,2\n"), "not a run's zip"},
		"no record":    {zipped("other.json", "{}"), "not a run's zip"},
		"no format":    {zipped(recordFile, "{}"), "not a run's zip"},
		"later format": {zipped(recordFile, `{"format": 3}`), "upgrade Basis Lab"},
	} {
		_, _, err := Unpack(c.file)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
