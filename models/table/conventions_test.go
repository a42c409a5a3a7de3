package table_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestConventionsAreThoseThatWereGivenOrSettled(t *testing.T) {
	for _, c := range []struct {
		file    string
		options table.Options
		want    table.Conventions
	}{
		{tabletest.Lines("x,d / 1,2024-02-01"), table.Options{}, table.Conventions{}},
		{tabletest.Lines("x;d / 1,5;01/02/2024 / 2;13/02/2024"), table.Options{},
			table.Conventions{Decimal: "comma", DateOrder: "day-first"}},
		{tabletest.Lines("x,d / 1.234,02/13/2024"), table.Options{},
			table.Conventions{Decimal: "point", DateOrder: "month-first"}},
		{tabletest.Lines("x,d / 1,01/02/2024"), table.Options{DateOrder: "day-first", Missing: []string{"-9"}},
			table.Conventions{DateOrder: "day-first", Missing: []string{"-9"}}},
		{tabletest.Fixture(t, "trial.xlsx"), table.Options{}, table.Conventions{}},
	} {
		got := tabletest.MustRead(t, table.Reader{Options: c.options}, c.file).Conventions()
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%.40q: got %+v, want %+v", c.file, got, c.want)
		}
	}
}

func TestANewTableFallsBackOnTheConventionsOfTraining(t *testing.T) {
	training := table.Conventions{Decimal: "comma", DateOrder: "day-first", Missing: []string{"-99,5", "nd"}}
	for _, c := range []struct {
		name, file string
		options    table.Options
		want       string
	}{
		{"ambiguous", "x;d / 1,234;02/01/1970", table.Options{}, "[1.234] [1]"},
		{"ambiguous thousands", "x;d / 1.234;02/01/1970", table.Options{}, "[1234] [1]"},
		{"a setting wins", "x;d / 1,234;02/01/1970", table.Options{Decimal: "point", DateOrder: "month-first"}, "[1234] [31]"},
		{"the column shows otherwise", "x;d / 1.234;02/01/1970 / 0.5;01/13/1970", table.Options{}, "[1.234 0.5] [31 12]"},
		{"another column shows otherwise", "x;d;z;e / 1.234;02/01/1970;0.5;01/13/1970", table.Options{}, "[1.234] [31]"},
		{"marks add up", "x,d / -99.5,nd / 7,1970-01-02 / 0.5,?", table.Options{Missing: []string{"7"}},
			"[NaN NaN 0.5] [NaN 1 NaN]"},
	} {
		direct := tabletest.MustRead(t, table.Reader{Options: c.options, Training: training}, tabletest.Lines(c.file))
		afterwards := tabletest.MustRead(t, table.Reader{Options: c.options}, tabletest.Lines(c.file)).Under(training)
		for _, read := range []*table.Table{direct, afterwards} {
			x, xErr := read.Find("x").Values(table.Number)
			d, dErr := read.Find("d").Values(table.Date)
			got := fmt.Sprint(x, d)
			if got != c.want {
				t.Errorf("%s: got %s (%v, %v), want %s", c.name, got, xErr, dErr, c.want)
			}
		}
	}
}

func TestStoredNumbersHaveNoDecimalMarkToSet(t *testing.T) {
	comma := table.Reader{Options: table.Options{Decimal: "comma"}}
	for file, column := range map[string]string{"kinds.parquet": "mass", "trial.xlsx": "dose"} {
		got := tabletest.Sample(t, tabletest.MustRead(t, comma, tabletest.Fixture(t, file)), column)
		if !strings.Contains(got, "1.234") {
			t.Errorf("%s: got %s", file, got)
		}
	}
}
