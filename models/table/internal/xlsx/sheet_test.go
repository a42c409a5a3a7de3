package xlsx_test

import (
	"fmt"
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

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
		{"a merged title and remark", tabletest.Sheet("'Trial / 'x,'y / 1,2 / 3,5 / 'Source: us") + merge("A1:B1", "A5:B5"), nil,
			"x[1 3] y[2 5]"},
		{"merged names", tabletest.Sheet("'x,'Both, / ,'y,'z / 1,2,3 / 3,5,4") + merge("A1:A2", "B1:C1"), nil,
			"x[1 3] y[2 5] z[3 4]"},
		{"names like units below merged ones",
			tabletest.Sheet("'All,'Values, / 'x,'day,'count / 1,2,3 / 3,5,4") + merge("B1:C1"), nil,
			"x[1 3] day[2 5] count[3 4]"},
		{"a merged block", tabletest.Sheet("'x,'y,'z / 7,,1 / ,,2 / 8,9,4") + merge("A2:B3"), nil, "x[7 7 8] y[7 7 9] z[1 2 4]"},
		{"a range to the end", tabletest.Sheet("'x,'y / 1,2 / 3,5 / 4,") + merge("B3:XFD1048576"), nil, "x[1 3 4] y[2 5 5]"},
		{"codes as text", tabletest.Sheet("'c,'y / '01,2 / '02,5 / '01,4"), nil, "c[01 02] [0 1 0] y[2 5 4]"},
		{"measurements as text", tabletest.Sheet("'x / '1.5 / '2 / '3.5 / '4"), nil, "x[1.5 2 3.5 4]"},
		{"counts as text", tabletest.Sheet("'x / '15 / '2 / '35 / '4"), nil, "x[15 2 35 4]"},
		{"decimal commas as text", tabletest.Sheet("'x,'y / '1;5,1.234 / '2,2.5 / '3;5,3 / '4,4"), nil,
			"x[1.5 2 3.5 4] y[1.234 2.5 3 4]"},
		{"a far remark", tabletest.Sheet("'x,'y / 1,2 / 3,5" + strings.Repeat(",", 16000) + "'see"), nil,
			"x[1 3] y[2 5] column3[see] [NaN 0]"},
		{"dates from 1900", tabletest.Sheet("'d / @25569 / @25570.5"), nil, "d[0 1.5]"},
		{"dates from 1904", tabletest.Sheet("'d / @24107 / @24108.5"), from1904, "d[0 1.5]"},
	} {
		if got, err := tabletest.Describe(tabletest.Workbook(t, c.sheet, c.others), table.Options{}); got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
	withEmptyRows := tabletest.Workbook(t, tabletest.Sheet("'x,'y / 1,2 / , / 3,5 / , / ,"), nil)
	read := tabletest.MustRead(t, table.Reader{EveryRow: true}, withEmptyRows)
	if fmt.Sprint(read.Lines) != "[2 3 4]" {
		t.Errorf("for a model, the rows are on the lines %v", read.Lines)
	}
}

func TestAFormulaWithoutAValueIsNamed(t *testing.T) {
	notes := fmt.Sprint(tabletest.MustRead(t, table.Reader{}, tabletest.Fixture(t, "formats.xlsx")).Notes)
	if !strings.Contains(notes, `no value for 6 formulas, starting at "C2", "F4"`) {
		t.Errorf("the notes are %s", notes)
	}
}

func TestPartsAndCellsThatHoldNothingCostNothing(t *testing.T) {
	theme := map[string]string{"xl/theme/theme1.xml": strings.Repeat("<a/>", 10<<20)}
	hugeTheme := tabletest.Workbook(t, tabletest.Sheet("'x,'y / 1,2 / 3,5"), theme)
	for _, file := range []string{hugeTheme, tabletest.Fixture(t, "far_cell.xlsx")} {
		megabytes := tabletest.Allocated(func() { tabletest.MustRead(t, table.Reader{EveryRow: true}, file) })
		if megabytes > 10 {
			t.Errorf("reading took %d MB", megabytes)
		}
	}
}
