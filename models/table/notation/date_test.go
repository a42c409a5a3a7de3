package notation

import "testing"

func TestADateIsReadInAnyLayoutAndWrittenInOne(t *testing.T) {
	parser := DateParser{Order: DayFirst} // one parser, so that it must give up the layout that worked last
	for _, c := range []struct{ cell, want string }{
		{"2024-02-01", "2024-02-01"},
		{"01/02/2024", "2024-02-01"},
		{"1 Feb 2024 3:04 PM", "2024-02-01 15:04:00"},
		{"February 1, 2024", "2024-02-01"},
		{"2024-02-01T01:00:00+02:00", "2024-01-31 23:00:00"},
		{"1969-12-31 12:00:00 UTC", "1969-12-31 12:00:00"},
	} {
		days, ok := parser.Parse(c.cell)
		if !ok || FormatDate(days) != c.want {
			t.Errorf("%s is day %v, or %s; want %s", c.cell, days, FormatDate(days), c.want)
		}
	}
	if parser.Reads("02/13/2024") || !IsDate("02/13/2024") {
		t.Error("02/13/2024 is a date, but only with the month first")
	}
}
