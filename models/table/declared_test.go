package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// sample writes a column's type, and its first values or its levels.
func sample(t *testing.T, table *Table, name string) string {
	t.Helper()
	c, err := table.Require(name)
	if err != nil {
		t.Fatal(err)
	}
	if c.Type == Category {
		levels := c.Levels()
		return fmt.Sprint(c.Type, " ", levels.Names, levels.Counts)
	}
	values, err := c.Values(c.Type)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(c.Type, " ", values[:min(len(values), 3)])
}

func TestDeclaredTypesWinOverGuesses(t *testing.T) {
	for _, c := range []struct{ file, column, want string }{
		{"merged.xlsx", "site", "category [E N S] [40 40 40]"},
		{"booleans.xlsx", "y", "category [FALSE TRUE] [55 65]"},
		{"formats.xlsx", "marks", "number [61 62 63]"},
		{"formats.xlsx", "year", "number [2001 2002 2003]"},
		{"formats.xlsx", "ssn", "number [1235 1236 1237]"},
		{"formats.xlsx", "ymd", "date [19783 19784 19785]"},
		{"formats.xlsx", "dm", "date [19783 19784 19785]"},
		{"formats.xlsx", "dur", "number [1.25 1.25 1.25]"},
		{"late_dates.xlsx", "d", "date [NaN NaN NaN]"},
		{"far_cell.xlsx", "y", "number [226 851 922]"},
		{"categorical.parquet", "site", "category [01 02 10] [40 40 40]"},
		{"level_na.parquet", "site", "category [AS EU NA] [40 40 40]"},
		{"unsigned.parquet", "u32", "number [1 3e+09 4e+09]"},
		{"unsigned.parquet", "u64", "number [1 9.223372036854776e+18 7]"},
		{"float16.parquet", "a", "number [0.125732421875 -0.132080078125 0.640625]"},
		{"kinds.parquet", "grade", "category [1 2] [2 2]"},
		{"kinds.parquet", "flag", "category [false true] [1 2]"},
		{"kinds.parquet", "clock", "number [0.25 0.5 0.75]"},
		{"kinds.parquet", "code", "category [1.1 1.10] [2 2]"},
		{"kinds.parquet", "measured", "number [1.5 2.25 3]"},
	} {
		if got := sample(t, mustRead(t, Reader{}, fixture(t, c.file)), c.column); got != c.want {
			t.Errorf("%s, %s: got %s, want %s", c.file, c.column, got, c.want)
		}
	}
}

func TestStoredNumbersHaveNoDecimalMarkToSet(t *testing.T) {
	comma := Reader{Options: Options{Decimal: "comma"}}
	for file, column := range map[string]string{"kinds.parquet": "mass", "trial.xlsx": "dose"} {
		if got := sample(t, mustRead(t, comma, fixture(t, file)), column); !strings.Contains(got, "1.234") {
			t.Errorf("%s: got %s", file, got)
		}
	}
}

func TestIndexesAndListsAreNoInputs(t *testing.T) {
	for _, c := range []struct{ file, column, want string }{
		{"index.parquet", "__index_level_0__", "index"},
		{"kinds.parquet", "batch", "index"},
		{"kinds.parquet", "lists", "lists or records"},
		{"kinds.parquet", "records", "lists or records"},
	} {
		if got := mustRead(t, Reader{}, fixture(t, c.file)).Find(c.column).Unusable(); !strings.Contains(got, c.want) {
			t.Errorf("%s, %s: got %q, want %q", c.file, c.column, got, c.want)
		}
	}
}

func TestParquetPagesOfEveryEncodingAreRead(t *testing.T) {
	csv := "n,word,tail,flag\n"
	for i := range 300 {
		n := fmt.Sprint(i)
		if i%7 == 0 {
			n = ""
		}
		csv += fmt.Sprintf("%s,level %d,t%d,%t\n", n, i%3, i%2, i%3 == 0)
	}
	want, _ := describe(csv, Options{})
	for _, name := range []string{"pages_v1.parquet", "pages_v2.parquet"} {
		if got, err := describe(fixture(t, name), Options{}); got != want || err != nil {
			t.Errorf("%s: got %.80q, %v", name, got, err)
		}
	}
}

func TestARowOfNullsIsKeptForAModel(t *testing.T) {
	if got := sample(t, mustRead(t, Reader{EveryRow: true}, fixture(t, "null_row.parquet")), "a"); got != "number [1 NaN 3]" {
		t.Errorf("got %s", got)
	}
}

func TestAFormulaWithoutAValueIsNamed(t *testing.T) {
	notes := fmt.Sprint(mustRead(t, Reader{}, fixture(t, "formats.xlsx")).Notes)
	if !strings.Contains(notes, `no value for 6 formulas, starting at "C2", "F4"`) {
		t.Errorf("the notes are %s", notes)
	}
}

func TestNumberFormats(t *testing.T) {
	for want, codes := range map[numberFormat][]string{
		plainNumber: {"General", "0.00E+00", `0 "days"`, `0\ \m`, "[Red]0.0;[Blue]-0.0", "0.0 mm", `General "m"`, "@",
			"[$-409]#,##0_d"},
		calendarDate: {"yyyymmdd", "dd/mm", "mmm-yy", "mmmm", "[$-F800]dddd, mmmm dd, yyyy", `yyyy"年"m"月"`,
			"d/m/yy h:mm:ss.000;@"},
		clockTime: {"h:mm AM/PM", "[h]:mm:ss", "mm:ss.0", "[mm]", "[ss].00"},
	} {
		for _, code := range codes {
			if got := formatOfCode(code); got != want {
				t.Errorf("%s is of kind %d, want %d", code, got, want)
			}
		}
	}
}

// workbookOf packs a sheet's XML, and any other parts, as an xlsx file.
func workbookOf(t testing.TB, sheet string, others map[string]string) string {
	parts := map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Data" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="sheet.xml"/></Relationships>`,
		"xl/styles.xml":              `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/sheet.xml":               "<worksheet>" + sheet + "</worksheet>",
	}
	for name, content := range others {
		parts[name] = content
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := part.Write([]byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// sheetOf writes rows of cells. One that starts with an apostrophe is text, with ; for a comma. One that starts with @ is a date.
func sheetOf(rows string) string {
	var xml strings.Builder
	for row := range strings.SplitSeq(rows, " / ") {
		xml.WriteString("<row>")
		for cell := range strings.SplitSeq(row, ",") {
			if text, ok := strings.CutPrefix(cell, "'"); ok {
				xml.WriteString(`<c t="inlineStr"><is><t>` + strings.ReplaceAll(text, ";", ",") + "</t></is></c>")
			} else if serial, ok := strings.CutPrefix(cell, "@"); ok {
				xml.WriteString(`<c s="1"><v>` + serial + "</v></c>")
			} else {
				xml.WriteString("<c><v>" + cell + "</v></c>")
			}
		}
		xml.WriteString("</row>")
	}
	return "<sheetData>" + xml.String() + "</sheetData>"
}

func TestSheets(t *testing.T) {
	merge := func(ranges ...string) string {
		return `<mergeCell ref="` + strings.Join(ranges, `"/><mergeCell ref="`) + `"/>`
	}
	from1904 := map[string]string{
		"xl/workbook.xml": `<workbook><workbookPr date1904="1"/><sheets><sheet name="Data" r:id="a"/></sheets></workbook>`,
	}
	for _, c := range []struct {
		name, sheet string
		others      map[string]string
		want        string
	}{
		{"a merged title and remark", sheetOf("'Trial / 'x,'y / 1,2 / 3,5 / 'Source: us") + merge("A1:B1", "A5:B5"), nil,
			"x[1 3] y[2 5]"},
		{"merged names", sheetOf("'x,'Both, / ,'y,'z / 1,2,3 / 3,5,4") + merge("A1:A2", "B1:C1"), nil, "x[1 3] y[2 5] z[3 4]"},
		{"names like units below merged ones", sheetOf("'All,'Values, / 'x,'day,'count / 1,2,3 / 3,5,4") + merge("B1:C1"), nil,
			"x[1 3] day[2 5] count[3 4]"},
		{"a merged block", sheetOf("'x,'y,'z / 7,,1 / ,,2 / 8,9,4") + merge("A2:B3"), nil, "x[7 7 8] y[7 7 9] z[1 2 4]"},
		{"a range to the end", sheetOf("'x,'y / 1,2 / 3,5 / 4,") + merge("B3:XFD1048576"), nil, "x[1 3 4] y[2 5 5]"},
		{"codes as text", sheetOf("'c,'y / '01,2 / '02,5 / '01,4"), nil, "c[01 02] [0 1 0] y[2 5 4]"},
		{"measurements as text", sheetOf("'x / '1.5 / '2 / '3.5 / '4"), nil, "x[1.5 2 3.5 4]"},
		{"counts as text", sheetOf("'x / '15 / '2 / '35 / '4"), nil, "x[15 2 35 4]"},
		{"decimal commas as text", sheetOf("'x,'y / '1;5,1.234 / '2,2.5 / '3;5,3 / '4,4"), nil,
			"x[1.5 2 3.5 4] y[1.234 2.5 3 4]"},
		{"a far remark", sheetOf("'x,'y / 1,2 / 3,5" + strings.Repeat(",", 16000) + "'see"), nil,
			"x[1 3] y[2 5] column3[see] [NaN 0]"},
		{"dates from 1900", sheetOf("'d / @25569 / @25570.5"), nil, "d[0 1.5]"},
		{"dates from 1904", sheetOf("'d / @24107 / @24108.5"), from1904, "d[0 1.5]"},
	} {
		if got, err := describe(workbookOf(t, c.sheet, c.others), Options{}); got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
	withEmptyRows := workbookOf(t, sheetOf("'x,'y / 1,2 / , / 3,5 / , / ,"), nil)
	if table := mustRead(t, Reader{EveryRow: true}, withEmptyRows); fmt.Sprint(table.Lines) != "[2 3 4]" {
		t.Errorf("for a model, the rows are on the lines %v", table.Lines)
	}
}

func TestARFFIsReadAsWekaSpecifiesIt(t *testing.T) {
	const xc = "@attribute x numeric % a remark / @attribute c {NA, x, 'a%b', '?'} / @data / "
	for _, c := range []struct{ name, file, want string }{
		{"a comment after a row", xc + "1,x % note, it's long / 2,'a%b'", "x[1 2] c[a%b x] [1 0]"},
		{"tabs and spaces", xc + "1\tx / 2   'a%b' / 3 ,\tx", "x[1 2 3] c[a%b x] [1 0 1]"},
		{"levels like gaps", xc + "1,NA / 2,? / 3,'?'", "x[1 2 3] c[? NA] [1 NaN 0]"},
		{"weights", xc + "1,x, {5} / {0 2}, {0.5} / {0\t3,1 x}", "x[1 2 3] c[NA x] [1 0 1]"},
		{"spaces without quotes", xc + "1,red clay / 2,x", "x[1 2] c[red clay x] [0 1]"},
		{"digits as a string", "@attribute s string / @data / 01 / 1 / 01", "s[01 1] [0 1 0]"},
		{"the year first", `@attribute d date "yy/MM/dd" / @data / 70/01/02 / 70/2/1`, "d[1 31]"},
		{"the month first", `@attribute d DATE 'MM-dd-yyyy HH:mm' / @data / "01-02-1970 12:00" / ? / "02-01-1970 00:00"`,
			"d[1.5 NaN 31]"},
		{"digits alone", "@attribute d date yyyyMMdd / @data / 19700102 / 19700201", "d[1 31]"},
		{"ISO 8601", `@attribute d date "yyyy-MM-dd'T'HH:mm:ssZ" / @data / 1970-01-02T06:00:00+0600 / 1970-01-03T00:00:00+0000`, "d[1 2]"},
	} {
		if got, err := describe(lines("@relation r / "+c.file), Options{}); got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
	otherFormat := lines("@relation r / @attribute d date yyyy-MM-dd / @data / 02/01/1970 / 03/01/1970")
	_, err := describe(otherFormat, Options{})
	wantError(t, err, "or set the date order")
	if got, err := describe(otherFormat, Options{DateOrder: "day-first"}); got != "d[1 2]" {
		t.Errorf("with a date order: got %q, %v", got, err)
	}
	if notes := fmt.Sprint(mustRead(t, Reader{}, lines("@relation r / "+xc+"1,x,{5}")).Notes); !strings.Contains(notes, "weights") {
		t.Errorf("the notes are %s", notes)
	}
}
