package grid_test

import (
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestNamesAreFoundOrMadeUp(t *testing.T) {
	tabletest.CheckReadings(t, []tabletest.Reading{
		{Name: "no header", File: "1,2 / 3,5", Want: "column1[1 3] column2[2 5]"},
		{Name: "no header, decimal commas", File: "0,5;1,25 / 1,5;2,75", Want: "column1[0.5 1.5] column2[1.25 2.75]"},
		{Name: "pandas' numbered columns", File: "0,1,2 / 5,1,7 / 6,2,9", Want: "0[5 6] 1[1 2] 2[7 9]"},
		{
			Name:    "a header of numbers, named",
			File:    "400,410 / 1,2 / 3,5",
			Options: table.Options{Header: 1},
			Want:    "400[1 3] 410[2 5]",
		},
		{Name: "short names are not units", File: "a,b / m,s / 1,2 / 3,5", Want: "a[1 3] b[2 5]"},
		{Name: "a title above names like units", File: "Trial, / t,v / 1,2 / 3,5", Want: "t[1 3] v[2 5]"},
		{
			Name: "export details like rows",
			File: "Instrument,Z1 / Samples,3 /  / soil,y / clay,1 / sand,2 / clay,4",
			Want: "soil[clay sand] [0 1 0] y[1 2 4]",
		},
		{Name: "one column of decimal commas", File: "x / 0,5 / 1,5", Want: "x[0.5 1.5]"},
		{
			Name: "one column of phrases",
			File: "soil / red clay / red sand / red clay",
			Want: "soil[red clay red sand] [0 1 0]",
		},
		{Name: "the same name twice", File: "x,x / 1,2 / 3,5", Want: "x[1 3] x_2[2 5]"},
	})
}
