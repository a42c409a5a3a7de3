package table_test

import (
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestNumbersWithUnitsAndClocks(t *testing.T) {
	const xy = "x[1.5 2.5 4] y[7 9 8]"
	tabletest.CheckReadings(t, []tabletest.Reading{
		{Name: "a unit in each cell", File: "x,y / 1.5 kg,7 / 2.5kg,9 / 4 kg,8", Want: xy, Note: "with a unit"},
		{Name: "a unit after decimal commas", File: "x;y / 1,5 m/s;7 / 2,5 m/s;9 / 4 m/s;8", Want: xy, Note: "with a unit"},
		{Name: "one column with a unit", File: "x / 1.5 kg / 2.5 kg", Want: "x[1.5 2.5]"},
		{Name: "labels that end in a letter", File: "c,y / 1A,7 / 2A,9 / 1A,8", Want: "c[1A 2A] [0 1 0] y[7 9 8]"},
		{Name: "doses beside a word", File: "c,y / 5 mg,7 / placebo,9 / 5 mg,8", Want: "c[5 mg placebo] [0 1 0] y[7 9 8]"},
		{
			Name: "times of day",
			File: "t,y / 06:00:00,7 / 12:00,9 / 6:00 PM,8",
			Want: "t[0.25 0.5 0.75] y[7 9 8]",
			Note: "in days",
		},
		{
			Name:    "NA as a level, when told",
			File:    "c,y / NA,7 / EU,9 / NA,8",
			Options: table.Options{NotMissing: []string{"NA"}},
			Want:    "c[EU NA] [1 0 1] y[7 9 8]",
		},
	})
}
