package grid_test

import (
	"fmt"
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestRemarksAndTotalsAreNoRows(t *testing.T) {
	const xy = "x[1.5 2.5 4] y[7 9 8]"
	classes := strings.Repeat(" / 1.5,7,a / 2.5,9,b", 4)
	const withClasses = "x[1.5 2.5 1.5 2.5 1.5 2.5 1.5 2.5] y[7 9 7 9 7 9 7 9] c[a b] [0 1 0 1 0 1 0 1]"
	tabletest.CheckReadings(t, []tabletest.Reading{
		{Name: "tabs after the header alone", File: "x\ty\t\t\t / 1.5\t7 / 2.5\t9 / 4\t8", Want: xy},
		{Name: "commas after the rows alone", File: "x,y / 1.5,7, / 2.5,9, / 4,8,", Want: xy},
		{
			Name: "a word after the last row's cells",
			File: "x y / 1.5 7 / 2.5 9 / 4 8 provisional",
			Want: xy,
			Note: "Ignored a remark",
		},
		{Name: "a word after most rows' cells", File: "x y / 1.5 7 / 2.5 9 * / 4 8 *", Want: xy + " column3[*] [NaN 0 0]"},
		{Name: "a word below the classes", File: "x,y,c" + classes + " / ,,END", Want: withClasses, Note: "remark below"},
		{
			Name: "statistics below a mean",
			File: "x,y / 1.5,7 / 2.5,9 / 4,8 / Mean,8 / SD,1",
			Want: xy,
			Note: "Skipped 2 lines",
		},
		{
			Name:    "a wider block above",
			File:    strings.Repeat("1;2;3;4 / ", 300) + "x,y / 1.5,7 / 2.5,9 / 4,8",
			Options: table.Options{Header: 301},
			Want:    xy,
		},
		{
			Name:    "lines to skip",
			File:    "1,2,3 / x,y / 1.5,7 / lamp,off / 2.5,9 / 4,8 / 0,0 / 1",
			Options: table.Options{Skip: "1, 4, 7-"},
			Want:    xy,
		},
	})
}

func TestEveryRowIsKeptForAModel(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"an empty row", "x,z / 1,0 / , / 3,1", "[1 NaN 3] [2 3 4]"},
		{"empty rows first and last", "x,z / , / 1,0 / ,", "[NaN 1 NaN] [2 3 4]"},
		{"only an empty row", "x,z / ,", "[NaN] [2]"},
		{"gaps first", "x,z / -,- / NA,NA / 1,0", "[NaN NaN 1] [2 3 4]"},
		{"a mean", "x,z / 1,0 / 3,1 / , / Mean,0.5 / SD,0.7", "[1 3 NaN NaN NaN] [2 3 4 5 6]"},
		{"a mean beside names", "id,x / a,1 / b,3 / Mean,2", "[1 3 2] [2 3 4]"},
		{"names like comments", "id,x / #1,1 / #2,NA / #3,3", "[1 NaN 3] [2 3 4]"},
		{"a subtotal", "x,z / 1,0 / Subtotal,0 / 3,1", "[1 NaN 3] [2 3 4]"},
		{"a remark", "x,z / 1,0 / Source: the farm", "[1 NaN] [2 3]"},
		{"blank lines among columns", "x,z /  / 1,0 /    / 3,1 / ", "[1 3] [3 5]"},
		{"blank lines in one column", "x /  / 1 /  / 3 /  / ", "[NaN 1 NaN 3] [2 3 4 5]"},
		{"a quoted gap ends one column", `x / 1 / ""`, "[1 NaN] [2 3]"},
		{"a cell of two lines", "x,z / 1,\"a\nb\" / 3,c", "[1 3] [2 4]"},
		{"titles, units and comments", "Trial,one / x,z / kg,m / 1,0 / # paused / 3,1", "[1 3] [4 6]"},
	} {
		read := tabletest.MustRead(t, table.Reader{EveryRow: true, Names: []string{"x"}}, tabletest.Lines(c.file))
		column, err := read.Require("x")
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		x, err := column.Values(table.Number)
		got := fmt.Sprint(x, read.Lines)
		if got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
	}
}
