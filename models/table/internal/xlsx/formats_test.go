package xlsx

import "testing"

func TestNumberFormats(t *testing.T) {
	for want, codes := range map[numberFormat][]string{
		plainNumber: {"General", "0.00E+00", `0 "days"`, `0\ \m`, "[Red]0.0;[Blue]-0.0", "0.0 mm", `General "m"`, "@",
			"[$-409]#,##0_d"},
		calendarDate: {"yyyymmdd", "dd/mm", "mmm-yy", "mmmm", "[$-F800]dddd, mmmm dd, yyyy", `yyyy"年"m"月"`,
			"d/m/yy h:mm:ss.000;@"},
		clockTime: {"h:mm AM/PM", "[h]:mm:ss", "mm:ss.0", "[mm]", "[ss].00"},
	} {
		for _, code := range codes {
			got := formatOfCode(code)
			if got != want {
				t.Errorf("%s is of kind %d, want %d", code, got, want)
			}
		}
	}
}
