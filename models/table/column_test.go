package table_test

import (
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestCellsAreReadAsTheirColumnsType(t *testing.T) {
	tabletest.CheckReadings(t, []tabletest.Reading{
		{
			Name:    "a named encoding",
			File:    "b\xe9ton,y / 1,2 / 3,5",
			Options: table.Options{Encoding: "windows-1252"},
			Want:    "béton[1 3] y[2 5]",
		},
		{
			Name:    "a named missing mark",
			File:    "x,y / 1,2 / -999.0,5 / 2,nd",
			Options: table.Options{Missing: []string{"-999", "nd"}},
			Want:    "x[1 NaN 2] y[2 5 NaN]",
		},
		{
			Name:    "a named decimal mark",
			File:    "x;y / 1.234;1 / 2.500;2",
			Options: table.Options{Decimal: "comma"},
			Want:    "x[1234 2500] y[1 2]",
		},
		{Name: "percent and currency", File: "x,y / 12%,$5 / 50%,$7.5", Want: "x[0.12 0.5] y[5 7.5]"},
		{Name: "ISO dates", File: "d,y / 1970-01-02,1 / 1970-01-03T12:00:00Z,2", Want: "d[1 2.5] y[1 2]"},
		{Name: "dates that show their order", File: "d,y / 02/01/1970,1 / 13/01/1970,2", Want: "d[1 12] y[1 2]"},
		{
			Name:    "a named date order",
			File:    "d,y / 02/01/1970,1 / 01/01/1970,2",
			Options: table.Options{DateOrder: "month-first"},
			Want:    "d[31 0] y[1 2]",
		},
		{Name: "None is a level", File: "c,y / None,1 / mild,2 / None,4", Want: "c[None mild] [0 1 0] y[1 2 4]"},
		{Name: "colours are no comments", File: "c,y / #f00,1 / #00f,2 / #f00,4", Want: "c[#00f #f00] [1 0 1] y[1 2 4]"},
		{Name: "levels that differ by case", File: "c\n" + strings.Repeat("hid\nhId\n", 2), Want: "c[hId hid] [1 0 1 0]"},
		{Name: "one odd spelling", File: "c / clay / clay / Clay / clay / clay / sand", Want: "c[clay sand] [0 0 0 0 0 1]"},
		{
			Name: "identifiers, constants and a sweep",
			File: "id,dose,k,name / 1,1,0.1,a / 2,2,0.1,b / 3,3,0.1,c / 4,4,0.1,d",
			Want: "dose[1 2 3 4]",
		},
	})
}

func TestAFaultNamesWhatMendsIt(t *testing.T) {
	for _, c := range []struct {
		file    string
		options table.Options
		want    string
	}{
		{"x,y / 7,1 / <5,2 / 9,3", table.Options{}, `"<5" is a limit, not a number; write the limit, 5, in its place`},
		{"x" + strings.Repeat(" / <5", 9) + " / 6 / 7 / 9 / 12 / 15 / 30", table.Options{}, `"<5" is a limit`},
		{"x,y / 7,1 / > LOQ,2 / 9,3", table.Options{}, "write the limit in its place"},
		{"x,y / " + strings.Repeat("1.5 kg,1 / ", 12) + "900 g,2", table.Options{},
			`line 14, column "x": "900 g" is not a number in kg`},
		{"1,2,3 / 1,2,3 / 1,2,3 / 1,2,3 / x,y / 1,2", table.Options{}, "set header to the line of the column names"},
		{"x,c / 1,a / 2,b / 3,a,late", table.Options{}, "name the line in the skip setting"},
		{"x,y / 1,2 / 2,3 / 3,4,5 kg", table.Options{}, "line 4 has 3 cells"},
		{"x,y / 1,2", table.Options{Skip: "2..4"}, "the skip setting must list lines"},
		{"x,y / 1,2", table.Options{Header: 9}, "names line 9"},
	} {
		_, err := tabletest.Describe(tabletest.Lines(c.file), c.options)
		tabletest.WantError(t, err, c.want)
	}
}
