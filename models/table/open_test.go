package table_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
	"basislab/models/table/limits"
)

func TestEveryFormatReadsAsTheCSVDoes(t *testing.T) {
	const csv = `day,dose,soil,mass
2024-02-01,-0.5,clay,1200.5
2024-03-02,1.234,"wet, red sand",980
,,clay,15000.25
2024-01-04,2,,1100
`
	want, err := tabletest.Describe(csv, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"ARFF": tabletest.TrialARFF}
	for _, name := range []string{"trial.xlsx", "plain.parquet", "decimal.parquet", "spark.parquet"} {
		files[name] = tabletest.Fixture(t, name)
	}
	for name, file := range files {
		if got, err := tabletest.Describe(file, table.Options{}); got != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
	if got, err := tabletest.Describe(files["trial.xlsx"], table.Options{Sheet: "other"}); got != "x[1 3] y[2 5]" {
		t.Errorf("the other sheet is %q, %v", got, err)
	}
	const digits = "@relation r\n@attribute c {0,1}\n@data\n1\n0\n1\n"
	if got, err := tabletest.Describe(digits, table.Options{}); got != "c[0 1] [1 0 1]" {
		t.Errorf("a nominal attribute of digits is %q, %v", got, err)
	}
}

func TestFaultsInOtherFormatsAreNamed(t *testing.T) {
	var tall bytes.Buffer
	if err := parquet.Write(&tall, make([]struct{ X bool }, limits.MaxRows+1)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ file, sheet, want string }{
		{tabletest.Fixture(t, "trial.xlsx"), "Results", `its sheets are "About", "Trial", "Other"`},
		{tabletest.Fixture(t, "trial.xlsx")[:2000], "", "damaged"},
		{tabletest.Fixture(t, "plain.parquet")[:500], "", "damaged"},
		{tabletest.Fixture(t, "lists.parquet"), "", `column "x" holds lists`},
		{tall.String(), "", "more than 2000000 rows"},
		{"\xd0\xcf\x11\xe0\xa1", "", "save it as xlsx"},
		{strings.Replace(tabletest.TrialARFF, ",980", "", 1), "", "line 11 has 3 cells"},
		{strings.Replace(tabletest.TrialARFF, "-0.5", "low", 1), "", `line 9, column "dose"`},
		{"@relation r\n@attribute x real\n", "", "no @data"},
	} {
		_, err := tabletest.Describe(c.file, table.Options{Sheet: c.sheet})
		tabletest.WantError(t, err, c.want)
	}
}

func TestSmallFilesThatUnpackToHugeTablesAreRefusedInLittleMemory(t *testing.T) {
	const mostMegabytes = 200
	small := tabletest.Sheet("'x,'y / 1,2 / 3,5")
	sharedRows := "<sheetData>" + strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 3000) + "</sheetData>"
	longString := map[string]string{"xl/sharedStrings.xml": "<sst><si><t>" + strings.Repeat("x", 500_000) + "</t></si></sst>"}
	padding := strings.Repeat("<xf/>", 7<<20)
	hugeStyles := map[string]string{"xl/styles.xml": padding}
	longCell := tabletest.Gzipped(t, strings.Repeat("x", 4<<20)+",1\n")
	hugeList := "\x29\xfc\xff\xff\xff\xff\x07" // a footer whose schema claims 2³¹ − 1 elements
	for _, c := range []struct{ name, file, want string }{
		{"one string in every row", tabletest.Fixture(t, "long_strings.parquet"), "larger than 1 GB when unpacked"},
		{"a prefix that every row shares", tabletest.Fixture(t, "long_prefixes.parquet"), "larger than 1 GB when unpacked"},
		{"a false length in the footer", "PAR1" + hugeList + "\x07\x00\x00\x00PAR1", "damaged"},
		{"lines of millions of cells", tabletest.Gzipped(t, strings.Repeat(strings.Repeat("1,", 3_500_000)+"1\n", 2)),
			"limit of 2000 columns"},
		{"long cells", strings.Repeat(longCell, 260), "larger than 1 GB when unpacked"},
		{"a record of many lines", tabletest.Gzipped(t, strings.Repeat("\"\n\",", 2_000_000)), "limit of 2000 columns"},
		{"a quote that is never closed", tabletest.Gzipped(t, "x\n\""+strings.Repeat("1\n", 5<<20)), "never closed"},
		{"an ARFF row of millions of cells", "@relation r\n@attribute x real\n@data\n" + strings.Repeat("1,", 3_500_000),
			"line 4 has"},
		{"huge styles", tabletest.Workbook(t, small, hugeStyles), `part "xl/styles.xml" unpacks to`},
		{"a huge sheet of nothing", tabletest.Workbook(t, small+padding, nil), `part "xl/sheet.xml" unpacks to`},
		{"a tag without end", tabletest.Workbook(t, "<a "+strings.Repeat(`b="" `, 1<<20), nil), "longer than 1 MB"},
		{"a shared string in every row", tabletest.Workbook(t, sharedRows, longString), "larger than 1 GB when unpacked"},
	} {
		var err error
		megabytes := tabletest.Allocated(func() { _, err = table.Read(strings.NewReader(c.file), table.Options{}) })
		if err == nil || !strings.Contains(err.Error(), c.want) || megabytes > mostMegabytes {
			t.Errorf("%s: got %v after %d MB, want %q", c.name, err, megabytes, c.want)
		}
	}
}
