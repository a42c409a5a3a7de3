package grid_test

import (
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestLinesThatDescribeTheColumnsAreSkipped(t *testing.T) {
	const xy = "x[1.5 2.5 4] y[7 9 8]"
	classes := strings.Repeat(" / 1.5,7,a / 2.5,9,b", 4)
	const withClasses = "x[1.5 2.5 1.5 2.5 1.5 2.5 1.5 2.5] y[7 9 7 9 7 9 7 9] c[a b] [0 1 0 1 0 1 0 1]"
	words := strings.Repeat(" / red,yes / blue,no", 4)
	const withWords = "colour[blue red] [1 0 1 0 1 0 1 0] c[no yes] [1 0 1 0 1 0 1 0]"
	tabletest.CheckReadings(t, []tabletest.Reading{
		{Name: "field formats", File: "x\ty / 5s\t14n / 1.5\t7 / 2.5\t9 / 4\t8", Want: xy, Note: "Skipped line 2"},
		{Name: "types and roles", File: "x,y,c / c,c,d / ,,class" + classes, Want: withClasses, Note: "Skipped line 3"},
		{
			Name: "types and roles above words",
			File: "colour,c / d,d / ,class" + words,
			Want: withWords,
			Note: "Skipped line 3",
		},
		{
			Name: "two lines of names",
			File: "x,y / real,int / 1.5,7 / 2.5,9 / 4,8",
			Want: "real[1.5 2.5 4] int[7 9 8]",
			Note: "set header to 1",
		},
		{
			Name:    "two lines of names, when told",
			File:    "x,y / real,int / 1.5,7 / 2.5,9 / 4,8",
			Options: table.Options{Header: 1},
			Want:    xy,
			Note:    "Skipped line 2",
		},
	})
}
