package table

import (
	"fmt"
	"strings"
	"testing"
)

// lines turns " / " into line ends.
func lines(text string) string { return strings.ReplaceAll(text, " / ", "\n") + "\n" }

func mustRead(t *testing.T, reader Reader, file string) *Table {
	t.Helper()
	table, err := reader.Read(t.Context(), strings.NewReader(file))
	if err != nil {
		t.Fatalf("%.60q: %v", file, err)
	}
	return table
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func TestLayouts(t *testing.T) {
	const xy = "x[1.5 2.5 4] y[7 9 8]"
	classes := strings.Repeat(" / 1.5,7,a / 2.5,9,b", 4)
	withClasses, _ := describe(lines("x,y,c"+classes), Options{})
	words := strings.Repeat(" / red,yes / blue,no", 4)
	withWords, _ := describe(lines("colour,c"+words), Options{})
	for _, c := range []struct {
		name, file string
		options    Options
		want, note string
	}{
		{"a comment with a name too few", "# year month level / 1990 1 0.5 7 / 1990 2 0.7 9 / 1991 1 0.2 8", Options{},
			"column1[1990 1990 1991] column2[1 2 1] column3[0.5 0.7 0.2] column4[7 9 8]", "set header to 1"},
		{"the same after another mark", "% m v / 1990 1 7 / 1990 2 9 / 1991 1 8", Options{},
			"column1[1990 1990 1991] column2[1 2 1] column3[7 9 8]", "If % is the first column's name"},
		{"a name too few above fractions", "x y / 1.5 7 0 / 2.5 9 0 / 4 8 0", Options{}, xy, "the last column was taken"},
		{"a wider block of words above", "Site,Device,Mode / Kiel,Z1,fast /  / x,y / 1.5,7 / 2.5,9 / 4,8", Options{}, xy,
			"Skipped 2 lines"},
		{"the same between tabs", "#\tm\tv / 1990\t1\t7 / 1990\t2\t9 / 1991\t1\t8", Options{},
			"column1[1990 1990 1991] column2[1 2 1] column3[7 9 8]", "set header to 1"},
		{"# as a name, when told", "# x y / 1 1.5 7 / 2 2.5 9 / 3 4 8", Options{Header: 1}, xy, ""},
		{"# as a name between commas", "#,x,y / 1,1.5,7 / 2,2.5,9 / 3,4,8", Options{}, xy, ""},
		{"NumPy's header below comments", "# a b c d e / # f g h i j / # k l m n o / # p q r s t / # x y / 1.5 7 / 2.5 9 / 4 8",
			Options{}, xy, ""},
		{"row numbers without a header", "101,5,a / 102,3,a / 103,5,b / 104,3,b", Options{},
			"column2[5 3 5 3] column3[a b] [0 0 1 1]", ""},
		{"a sweep without a header", "1,5 / 2,3 / 3,5 / 4,3", Options{}, "column1[1 2 3 4] column2[5 3 5 3]", ""},
		{"only text", "red,yes / blue,no / red,no", Options{}, "red[blue red] [0 1]", "Line 1 was taken for the column names"},
		{"equal rows of words", "a,b" + strings.Repeat(" / u,v", 2) + strings.Repeat(" / w,z", 6), Options{},
			"a[u w] [0 0 1 1 1 1 1 1] b[v z] [0 0 1 1 1 1 1 1]", ""},
		{"a first row of gaps", "id,x,y / a,NA,NA / b,1,2 / c,3,5 / d,4,4", Options{}, "x[NaN 1 3 4] y[NaN 2 5 4]", ""},
		{"a first row of dashes", "id,x,y / a,-,None / b,1,2 / c,3,5 / d,4,4", Options{}, "x[NaN 1 3 4] y[NaN 2 5 4]", ""},
		{"a first row of own marks", "x,y / nd,nd / 1,2 / 3,5", Options{Missing: []string{"nd"}}, "x[NaN 1 3] y[NaN 2 5]", ""},
		{"gaps first and no header", "a,NA,NA / b,1,2 / c,3,5 / d,4,4", Options{}, "column2[NaN 1 3 4] column3[NaN 2 5 4]",
			"no header"},
		{"sodium is a name", "id,Na / a,1 / b,2 / c,4 / d,3", Options{}, "Na[1 2 4 3]", ""},
		{"field formats", "x\ty / 5s\t14n / 1.5\t7 / 2.5\t9 / 4\t8", Options{}, xy, "Skipped line 2"},
		{"types and roles", "x,y,c / c,c,d / ,,class" + classes, Options{}, withClasses, "Skipped line 3"},
		{"types and roles above words", "colour,c / d,d / ,class" + words, Options{}, withWords, "Skipped line 3"},
		{"two lines of names", "x,y / real,int / 1.5,7 / 2.5,9 / 4,8", Options{}, "real[1.5 2.5 4] int[7 9 8]",
			"set header to 1"},
		{"two lines of names, when told", "x,y / real,int / 1.5,7 / 2.5,9 / 4,8", Options{Header: 1}, xy, "Skipped line 2"},
		{"tabs after the header alone", "x\ty\t\t\t / 1.5\t7 / 2.5\t9 / 4\t8", Options{}, xy, ""},
		{"commas after the rows alone", "x,y / 1.5,7, / 2.5,9, / 4,8,", Options{}, xy, ""},
		{"a word after the last row's cells", "x y / 1.5 7 / 2.5 9 / 4 8 provisional", Options{}, xy, "Ignored a remark"},
		{"a word after most rows' cells", "x y / 1.5 7 / 2.5 9 * / 4 8 *", Options{}, xy + " column3[*] [NaN 0 0]", ""},
		{"a word below the classes", "x,y,c" + classes + " / ,,END", Options{}, withClasses, "remark below"},
		{"statistics below a mean", "x,y / 1.5,7 / 2.5,9 / 4,8 / Mean,8 / SD,1", Options{}, xy, "Skipped 2 lines"},
		{"a wider block above", strings.Repeat("1;2;3;4 / ", 300) + "x,y / 1.5,7 / 2.5,9 / 4,8", Options{Header: 301}, xy, ""},
		{"lines to skip", "1,2,3 / x,y / 1.5,7 / lamp,off / 2.5,9 / 4,8 / 0,0 / 1", Options{Skip: "1, 4, 7-"}, xy, ""},
		{"a unit in each cell", "x,y / 1.5 kg,7 / 2.5kg,9 / 4 kg,8", Options{}, xy, "with a unit"},
		{"a unit after decimal commas", "x;y / 1,5 m/s;7 / 2,5 m/s;9 / 4 m/s;8", Options{}, xy, "with a unit"},
		{"one column with a unit", "x / 1.5 kg / 2.5 kg", Options{}, "x[1.5 2.5]", ""},
		{"labels that end in a letter", "c,y / 1A,7 / 2A,9 / 1A,8", Options{}, "c[1A 2A] [0 1 0] y[7 9 8]", ""},
		{"doses beside a word", "c,y / 5 mg,7 / placebo,9 / 5 mg,8", Options{}, "c[5 mg placebo] [0 1 0] y[7 9 8]", ""},
		{"times of day", "t,y / 06:00:00,7 / 12:00,9 / 6:00 PM,8", Options{}, "t[0.25 0.5 0.75] y[7 9 8]", "in days"},
		{"NA as a level, when told", "c,y / NA,7 / EU,9 / NA,8", Options{NotMissing: []string{"NA"}},
			"c[EU NA] [1 0 1] y[7 9 8]", ""},
	} {
		got, err := describe(lines(c.file), c.options)
		if got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
			continue
		}
		notes := fmt.Sprint(mustRead(t, Reader{Options: c.options}, lines(c.file)).Notes)
		if !strings.Contains(notes, c.note) {
			t.Errorf("%s: the notes are %s, want %q", c.name, notes, c.note)
		}
	}
}

func TestAFaultNamesWhatMendsIt(t *testing.T) {
	for _, c := range []struct {
		file    string
		options Options
		want    string
	}{
		{"x,y / 7,1 / <5,2 / 9,3", Options{}, `"<5" is a limit, not a number; write the limit, 5, in its place`},
		{"x" + strings.Repeat(" / <5", 9) + " / 6 / 7 / 9 / 12 / 15 / 30", Options{}, `"<5" is a limit`},
		{"x,y / 7,1 / > LOQ,2 / 9,3", Options{}, "write the limit in its place"},
		{"x,y / " + strings.Repeat("1.5 kg,1 / ", 12) + "900 g,2", Options{},
			`line 14, column "x": "900 g" is not a number in kg`},
		{"1,2,3 / 1,2,3 / 1,2,3 / 1,2,3 / x,y / 1,2", Options{}, "set header to the line of the column names"},
		{"x,c / 1,a / 2,b / 3,a,late", Options{}, "name the line in the skip setting"},
		{"x,y / 1,2 / 2,3 / 3,4,5 kg", Options{}, "line 4 has 3 cells"},
		{"x,y / 1,2", Options{Skip: "2..4"}, "the skip setting must list lines"},
		{"x,y / 1,2", Options{Header: 9}, "names line 9"},
	} {
		_, err := describe(lines(c.file), c.options)
		wantError(t, err, c.want)
	}
}

func TestANumberThatMayMarkAGapIsAskedAbout(t *testing.T) {
	column := func(reader Reader, odd string) *Column {
		return mustRead(t, reader, lines("x / 0 / 35.5 / 80 / 12 / "+odd)).Columns[0]
	}
	for _, odd := range []string{"-999", "-9999.0", "9999", "-99.9 / -99.9", "-9 / -9", "-32768", "1e30", "-999 / 9999"} {
		wantError(t, column(Reader{}, odd).Question(Number),
			"line 6, column \"x\": \""+strings.Fields(odd)[0]+"\" looks like a mark")
	}
	for _, odd := range []string{"99 / 99", "999 / 1200", "-999 / -700", "-9", "5000"} {
		if err := column(Reader{}, odd).Question(Number); err != nil {
			t.Errorf("%s: %v", odd, err)
		}
	}
	answers := []Reader{{Options: Options{Missing: []string{"-999"}}}, {Options: Options{NotMissing: []string{"-999"}}},
		{NoQuestions: true}}
	for _, reader := range answers {
		if err := column(reader, "-999.0").Question(Number); err != nil {
			t.Errorf("%+v: %v", reader, err)
		}
		if reader.NoQuestions {
			continue
		}
		wantError(t, column(reader, "-999 / 9999").Question(Number), `"9999" looks like a mark`)
	}
}
