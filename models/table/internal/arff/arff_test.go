package arff_test

import (
	"fmt"
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestARFFIsReadAsWekaSpecifiesIt(t *testing.T) {
	const xc = "@attribute x numeric % a remark / @attribute c {NA, x, 'a%b', '?'} / @data / "
	for _, c := range []struct{ name, file, want string }{
		{"a comment after a row", xc + "1,x % note, it's long / 2,'a%b'", "x[1 2] c[a%b x] [1 0]"},
		{"tabs and spaces", xc + "1\tx / 2   'a%b' / 3 ,\tx", "x[1 2 3] c[a%b x] [1 0 1]"},
		{"levels like gaps", xc + "1,NA / 2,? / 3,'?'", "x[1 2 3] c[? NA] [1 NaN 0]"},
		{"weights", xc + "1,x, {5} / {0 2}, {0.5} / {0\t3,1 x}", "x[1 2 3] c[NA x] [1 0 1]"},
		{"spaces without quotes", xc + "1,red clay / 2,x", "x[1 2] c[red clay x] [0 1]"},
		{"digits as a string", "@attribute s string / @data / 01 / 1 / 01", "s[01 1] [0 1 0]"},
		{"the year first", `@attribute d date "yy/MM/dd" / @data / 70/01/02 / 70/2/1`, "d[1 31]"},
		{"the month first", `@attribute d DATE 'MM-dd-yyyy HH:mm' / @data / "01-02-1970 12:00" / ? / "02-01-1970 00:00"`,
			"d[1.5 NaN 31]"},
		{"digits alone", "@attribute d date yyyyMMdd / @data / 19700102 / 19700201", "d[1 31]"},
		{"ISO 8601", `@attribute d date "yyyy-MM-dd'T'HH:mm:ssZ" / @data / ` +
			`1970-01-02T06:00:00+0600 / 1970-01-03T00:00:00+0000`, "d[1 2]"},
	} {
		if got, err := tabletest.Describe(tabletest.Lines("@relation r / "+c.file), table.Options{}); got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
	otherFormat := tabletest.Lines("@relation r / @attribute d date yyyy-MM-dd / @data / 02/01/1970 / 03/01/1970")
	_, err := tabletest.Describe(otherFormat, table.Options{})
	tabletest.WantError(t, err, "or set the date order")
	if got, err := tabletest.Describe(otherFormat, table.Options{DateOrder: "day-first"}); got != "d[1 2]" {
		t.Errorf("with a date order: got %q, %v", got, err)
	}
	notes := fmt.Sprint(tabletest.MustRead(t, table.Reader{}, tabletest.Lines("@relation r / "+xc+"1,x,{5}")).Notes)
	if !strings.Contains(notes, "weights") {
		t.Errorf("the notes are %s", notes)
	}
}
