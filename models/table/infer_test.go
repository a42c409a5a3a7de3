package table_test

import (
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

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
		got := tabletest.Sample(t, tabletest.MustRead(t, table.Reader{}, tabletest.Fixture(t, c.file)), c.column)
		if got != c.want {
			t.Errorf("%s, %s: got %s, want %s", c.file, c.column, got, c.want)
		}
	}
}
