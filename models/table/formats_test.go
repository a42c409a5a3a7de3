package table

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func fixture(t testing.TB, name string) string {
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

const trialARFF = `% A field trial
@RELATION 'a trial'

@attribute day date "yyyy-MM-dd"
@ATTRIBUTE 'dose' REAL
@attribute soil {clay, 'wet, red sand'}
@attribute mass numeric
@data
2024-02-01, -0.5, clay, 1200.5
% paused
"2024-03-02",1.234,'wet, red sand',980
{0 ?, 1 ?, 3 15000.25}
2024-01-04,2,?,1100
`

func TestEveryFormatReadsAsTheCSVDoes(t *testing.T) {
	want, err := describe("day,dose,soil,mass\n2024-02-01,-0.5,clay,1200.5\n2024-03-02,1.234,\"wet, red sand\",980\n,,clay,15000.25\n2024-01-04,2,,1100\n", Options{})
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"ARFF": trialARFF}
	for _, name := range []string{"trial.xlsx", "plain.parquet", "decimal.parquet", "spark.parquet"} {
		files[name] = fixture(t, name)
	}
	for name, file := range files {
		if got, err := describe(file, Options{}); got != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
	if got, err := describe(files["trial.xlsx"], Options{Sheet: "other"}); got != "x[1 3] y[2 5]" {
		t.Errorf("the other sheet is %q, %v", got, err)
	}
	if got, err := describe("@relation r\n@attribute c {0,1}\n@data\n1\n0\n1\n", Options{}); got != "c[0 1] [1 0 1]" {
		t.Errorf("a nominal attribute of digits is %q, %v", got, err)
	}
}

func TestFaultsInOtherFormatsAreNamed(t *testing.T) {
	var tall bytes.Buffer
	if err := parquet.Write(&tall, make([]struct{ X bool }, MaxRows+1)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ file, sheet, want string }{
		{fixture(t, "trial.xlsx"), "Results", `its sheets are "About", "Trial", "Other"`},
		{fixture(t, "trial.xlsx")[:2000], "", "damaged"},
		{fixture(t, "plain.parquet")[:500], "", "damaged"},
		{fixture(t, "lists.parquet"), "", `column "x" holds lists`},
		{tall.String(), "", "more than 2000000 rows"},
		{"\xd0\xcf\x11\xe0\xa1", "", "save it as xlsx"},
		{strings.Replace(trialARFF, ",980", "", 1), "", "line 11 has 3 cells"},
		{strings.Replace(trialARFF, "-0.5", "low", 1), "", `line 9, column "dose"`},
		{"@relation r\n@attribute x real\n", "", "no @data"},
	} {
		if _, err := describe(c.file, Options{Sheet: c.sheet}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
