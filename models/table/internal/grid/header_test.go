package grid_test

import (
	"fmt"
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestTheHeaderIsToldFromComments(t *testing.T) {
	const xy = "x[1.5 2.5 4] y[7 9 8]"
	tabletest.CheckReadings(t, []tabletest.Reading{
		{
			Name: "a comment with a name too few",
			File: "# year month level / 1990 1 0.5 7 / 1990 2 0.7 9 / 1991 1 0.2 8",
			Want: "column1[1990 1990 1991] column2[1 2 1] column3[0.5 0.7 0.2] column4[7 9 8]",
			Note: "set header to 1",
		},
		{
			Name: "the same after another mark",
			File: "% m v / 1990 1 7 / 1990 2 9 / 1991 1 8",
			Want: "column1[1990 1990 1991] column2[1 2 1] column3[7 9 8]",
			Note: "If % is the first column's name",
		},
		{
			Name: "a name too few above fractions",
			File: "x y / 1.5 7 0 / 2.5 9 0 / 4 8 0",
			Want: xy,
			Note: "the last column was taken",
		},
		{
			Name: "a wider block of words above",
			File: "Site,Device,Mode / Kiel,Z1,fast /  / x,y / 1.5,7 / 2.5,9 / 4,8",
			Want: xy,
			Note: "Skipped 2 lines",
		},
		{
			Name: "the same between tabs",
			File: "#\tm\tv / 1990\t1\t7 / 1990\t2\t9 / 1991\t1\t8",
			Want: "column1[1990 1990 1991] column2[1 2 1] column3[7 9 8]",
			Note: "set header to 1",
		},
		{
			Name:    "# as a name, when told",
			File:    "# x y / 1 1.5 7 / 2 2.5 9 / 3 4 8",
			Options: table.Options{Header: 1},
			Want:    xy,
		},
		{Name: "# as a name between commas", File: "#,x,y / 1,1.5,7 / 2,2.5,9 / 3,4,8", Want: xy},
		{
			Name: "NumPy's header below comments",
			File: "# a b c d e / # f g h i j / # k l m n o / # p q r s t / # x y / 1.5 7 / 2.5 9 / 4 8",
			Want: xy,
		},
	})
}

func TestTheHeaderIsToldFromRows(t *testing.T) {
	tabletest.CheckReadings(t, []tabletest.Reading{
		{
			Name: "row numbers without a header",
			File: "101,5,a / 102,3,a / 103,5,b / 104,3,b",
			Want: "column2[5 3 5 3] column3[a b] [0 0 1 1]",
		},
		{Name: "a sweep without a header", File: "1,5 / 2,3 / 3,5 / 4,3", Want: "column1[1 2 3 4] column2[5 3 5 3]"},
		{
			Name: "only text",
			File: "red,yes / blue,no / red,no",
			Want: "red[blue red] [0 1]",
			Note: "Line 1 was taken for the column names",
		},
		{
			Name: "equal rows of words",
			File: "a,b" + strings.Repeat(" / u,v", 2) + strings.Repeat(" / w,z", 6),
			Want: "a[u w] [0 0 1 1 1 1 1 1] b[v z] [0 0 1 1 1 1 1 1]",
		},
		{Name: "a first row of gaps", File: "id,x,y / a,NA,NA / b,1,2 / c,3,5 / d,4,4", Want: "x[NaN 1 3 4] y[NaN 2 5 4]"},
		{Name: "a first row of dashes", File: "id,x,y / a,-,None / b,1,2 / c,3,5 / d,4,4", Want: "x[NaN 1 3 4] y[NaN 2 5 4]"},
		{
			Name:    "a first row of own marks",
			File:    "x,y / nd,nd / 1,2 / 3,5",
			Options: table.Options{Missing: []string{"nd"}},
			Want:    "x[NaN 1 3] y[NaN 2 5]",
		},
		{
			Name: "gaps first and no header",
			File: "a,NA,NA / b,1,2 / c,3,5 / d,4,4",
			Want: "column2[NaN 1 3 4] column3[NaN 2 5 4]",
			Note: "no header",
		},
		{Name: "sodium is a name", File: "id,Na / a,1 / b,2 / c,4 / d,3", Want: "Na[1 2 4 3]"},
	})
}

func TestAModelsNamesFindTheHeader(t *testing.T) {
	read := tabletest.MustRead(t, table.Reader{EveryRow: true, Names: []string{"410", "400"}}, tabletest.Lines("400,410 / 1,2"))
	if read.Rows() != 1 || read.Find("410").Text(0) != "2" {
		t.Errorf("read %d rows, with the notes %v", read.Rows(), read.Notes)
	}
	reader := table.Reader{EveryRow: true, Names: []string{"year", "level"}}
	read = tabletest.MustRead(t, reader, tabletest.Lines("# year level / 1990 1 7"))
	notes := fmt.Sprint(read.Notes)
	if !strings.Contains(notes, "no header") {
		t.Errorf("a comment with a name too few was taken for the header: %s", notes)
	}
}
