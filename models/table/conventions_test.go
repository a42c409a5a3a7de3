package table

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestConventionsAreThoseThatWereGivenOrSettled(t *testing.T) {
	for _, c := range []struct {
		file    string
		options Options
		want    Conventions
	}{
		{lines("x,d / 1,2024-02-01"), Options{}, Conventions{}},
		{lines("x;d / 1,5;01/02/2024 / 2;13/02/2024"), Options{}, Conventions{Decimal: "comma", DateOrder: "day-first"}},
		{lines("x,d / 1.234,02/13/2024"), Options{}, Conventions{Decimal: "point", DateOrder: "month-first"}},
		{lines("x,d / 1,01/02/2024"), Options{DateOrder: "day-first", Missing: []string{"-9"}},
			Conventions{DateOrder: "day-first", Missing: []string{"-9"}}},
		{fixture(t, "trial.xlsx"), Options{}, Conventions{}},
	} {
		got := mustRead(t, Reader{Options: c.options}, c.file).Conventions()
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%.40q: got %+v, want %+v", c.file, got, c.want)
		}
	}
}

func TestANewTableFallsBackOnTheConventionsOfTraining(t *testing.T) {
	training := Conventions{Decimal: "comma", DateOrder: "day-first", Missing: []string{"-99,5", "nd"}}
	for _, c := range []struct {
		name, file string
		options    Options
		want       string
	}{
		{"ambiguous", "x;d / 1,234;02/01/1970", Options{}, "[1.234] [1]"},
		{"ambiguous thousands", "x;d / 1.234;02/01/1970", Options{}, "[1234] [1]"},
		{"a setting wins", "x;d / 1,234;02/01/1970", Options{Decimal: "point", DateOrder: "month-first"}, "[1234] [31]"},
		{"the column shows otherwise", "x;d / 1.234;02/01/1970 / 0.5;01/13/1970", Options{}, "[1.234 0.5] [31 12]"},
		{"another column shows otherwise", "x;d;z;e / 1.234;02/01/1970;0.5;01/13/1970", Options{}, "[1.234] [31]"},
		{"marks add up", "x,d / -99.5,nd / 7,1970-01-02 / 0.5,?", Options{Missing: []string{"7"}}, "[NaN NaN 0.5] [NaN 1 NaN]"},
	} {
		direct := mustRead(t, Reader{Options: c.options, Training: training}, lines(c.file))
		afterwards := mustRead(t, Reader{Options: c.options}, lines(c.file)).Under(training)
		for _, table := range []*Table{direct, afterwards} {
			x, xErr := table.Find("x").Values(Number)
			d, dErr := table.Find("d").Values(Date)
			if got := fmt.Sprint(x, d); got != c.want {
				t.Errorf("%s: got %s (%v, %v), want %s", c.name, got, xErr, dErr, c.want)
			}
		}
	}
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
		table := mustRead(t, Reader{EveryRow: true, Names: []string{"x"}}, lines(c.file))
		column, err := table.Require("x")
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		x, err := column.Values(Number)
		if got := fmt.Sprint(x, table.Lines); got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
	}
}

func TestAModelsNamesFindTheHeader(t *testing.T) {
	table := mustRead(t, Reader{EveryRow: true, Names: []string{"410", "400"}}, lines("400,410 / 1,2"))
	if table.Rows() != 1 || table.Find("410").Text(0) != "2" {
		t.Errorf("read %d rows, with the notes %v", table.Rows(), table.Notes)
	}
	table = mustRead(t, Reader{EveryRow: true, Names: []string{"year", "level"}}, lines("# year level / 1990 1 7"))
	if notes := fmt.Sprint(table.Notes); !strings.Contains(notes, "no header") {
		t.Errorf("a comment with a name too few was taken for the header: %s", notes)
	}
}

func TestTheQuestionAboutACodeGivesTheTrueRangeOfTheRest(t *testing.T) {
	prices, err := Read(strings.NewReader("price\n9\n19\n49\n99\n199\n999\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := prices.Columns[0].Question(Number); err == nil || !strings.Contains(err.Error(), "from 9 to 199") {
		t.Errorf("got %v", err)
	}
}
