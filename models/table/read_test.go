package table_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"basislab/internal/message"
	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
	"basislab/models/table/limits"
)

const clean = "dose,soil,mass\n-0.5,clay,1200.5\n1.5,sand,980\n,clay,15000.25\n2,sand,1100\n"

func TestFilesAsPeopleSaveThemReadAsTheCleanOne(t *testing.T) {
	const want = "dose[-0.5 1.5 NaN 2] soil[clay sand] [0 1 0 1] mass[1200.5 980 15000.25 1100]"
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	header, rows, _ := strings.Cut(clean, "\n")
	const fromR = `"dose" "soil" "mass"
"1" -0.5 "clay" 1200.5
"2" 1.5 "sand" 980
"3" NA "clay" 15000.25
"4" 2 "sand" 1100
`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, file := range map[string]string{
		"clean":               clean,
		"byte-order mark":     "\ufeff" + clean,
		"UTF-16":              utf16,
		"gzip":                tabletest.Gzipped(t, clean),
		"Windows line ends":   swap("\n", "\r\n"),
		"old Mac line ends":   swap("\n", "\r"),
		"no last line end":    strings.TrimSpace(clean),
		"tabs":                swap(",", "\t"),
		"pipes":               swap(",", " | "),
		"aligned by spaces":   swap("\n,", "\n NA  ", ",", "  \t", "\n", " \n  "),
		"decimal commas":      swap(",", ";", ".", ","),
		"thousands points":    swap("1200.5", "1.200,5", "15000.25", "15.000,25", "1100", "1.100", ",", ";", ".", ","),
		"thousands commas":    swap("1200.5", `"1,200.5"`, "15000.25", `"15,000.25"`, "1100", `"1,100"`),
		"thousands spaces":    swap("1200.5", "1\u00a0200.5", "1100", "1 100"),
		"quotes and spaces":   swap("clay", ` "clay"`, "sand", " sand ", "mass", "mass "),
		"typographic minus":   swap("-", "−"),
		"accountant's minus":  swap("-0.5", "(0.5)"),
		"question mark":       swap("\n,", "\n?,"),
		"spreadsheet error":   swap("\n,", "\n#DIV/0!,"),
		"empty rows":          swap("980\n", "980\n\n,,\n   \n") + ",,\n",
		"trailing separators": swap("\n", ",\n"),
		"comments":            "# made by the logger\n" + swap("980\n", "980\n# paused, then resumed\n"),
		"header as a comment": "# " + clean,
		"title":               "Field trial, spring\n\n" + clean,
		"padded title":        "Field trial,,\n,,\n" + clean,
		"export details":      "Exported,2024-05-01\nSamples,4\n\n" + clean,
		"separator line":      "sep=;\n" + swap(",", ";"),
		"group names":         "Inputs,,Outcome\n" + clean,
		"units":               header + "\nmg/kg,,[g]\n" + rows,
		"dashes for units":    header + "\n-,,-\n" + rows,
		"repeated header":     swap("980\n", "980\n"+header+"\n"),
		"total":               clean + "Total,,18280.75\n",
		"remark below":        clean + "\nSource: the farm\n",
		"code fence":          "```csv\n" + clean + "```\n",
		"pandas index":        ",dose,soil,mass\n0,-0.5,clay,1200.5\n1,1.5,sand,980\n2,,clay,15000.25\n3,2,sand,1100\n",
		"R row names":         fromR,
	} {
		if got, err := tabletest.Describe(file, table.Options{}); got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct{ file, want string }{
		{"", "is empty"},
		{"x,y\n", "no rows"},
		{"x,y\n1,2\nabout 3,4\n5,6\n", `line 3, column "x": "about 3" is not a number`},
		{"x,c\noops,a\n1,a\n2,b\n3,b\n", `line 2, column "x": "oops"`},
		{"x,y\n1,2\n3,4\n5,6\nfailed,\n7,8\n", `line 5, column "x": "failed"`},
		{"x,y\n1,2\ninf,4\n5,6\n", `line 3, column "x": "inf"`},
		{"x,y\n1,2\n1e200,4\n5,6\n", "too large"},
		{"x,y,z\n1,2,3\n4,5\n6,7,8\n", "line 3 has 2 cells where the table has 3"},
		{"x,y\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells"},
		{"x,c\n1,a\n2,\"b\n3,a\n", "line 3, column 2: a quote is opened and never closed"},
		{"x;y\n1.234;1\n2.500;2\n", "set the decimal setting"},
		{"d,y\n01/02/2024,1\n03/04/2024,2\n", "set the date order"},
		{"b\xe9ton,y\n1,2\n", "encoding setting"},
		{"\x1f\x8b\x08\x00\x00", "cut short"},
		{strings.Repeat("x,", limits.MaxColumns) + "y\n" + strings.Repeat("1,", limits.MaxColumns) + "1\n", "the limit is 2000"},
	} {
		_, err := tabletest.Describe(c.file, table.Options{})
		if fault, ok := errors.AsType[*message.InputError](err); !ok || !strings.Contains(fault.Message, c.want) {
			t.Errorf("%.40q: got %v, want %q", c.file, err, c.want)
		}
	}
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (n int, _ error) {
	for n+len(e) <= len(p) || n == 0 {
		n += copy(p[n:], e)
	}
	return n, nil
}

func TestEndlessFilesAreRefused(t *testing.T) {
	for text, want := range map[endless]string{"1\n": "more than 2000000 rows", "1": "a line is longer"} {
		_, err := table.Read(io.MultiReader(strings.NewReader("x\n"), text), table.Options{})
		tabletest.WantError(t, err, want)
	}
}

func FuzzAnyFileIsReadOrRefused(f *testing.F) {
	f.Add(clean)
	f.Add(tabletest.TrialARFF)
	f.Add("# a b\n1 2\n")
	f.Add("a;b\nkg;m\n1,5;\"x\n")
	f.Add("Title\n\n,a\n0,01/02/2024\nTotal,1\n")
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := tabletest.Describe(file, table.Options{}); err != nil {
			if _, ok := errors.AsType[*message.InputError](err); !ok {
				t.Errorf("not worded for the user: %v", err)
			}
		}
	})
}

func TestReadingStopsWhenTheContextEnds(t *testing.T) {
	files := map[string]string{
		"CSV":     clean,
		"ARFF":    tabletest.TrialARFF,
		"xlsx":    tabletest.Fixture(t, "merged.xlsx"),
		"Parquet": tabletest.Fixture(t, "index.parquet"),
	}
	for name, file := range files {
		var requests int
		count := func(int) error {
			requests++
			return nil
		}
		tabletest.MustRead(t, table.Reader{Reserve: count}, file)
		for _, last := range []int{1, requests / 2, requests} {
			ctx, cancel := context.WithCancel(t.Context())
			seen := 0
			reader := table.Reader{Reserve: func(int) error {
				seen++
				if seen == last {
					cancel()
				}
				return nil
			}}
			_, err := reader.Read(ctx, strings.NewReader(file))
			cancel()
			if !errors.Is(err, context.Canceled) || seen != last {
				t.Errorf("%s, cancelled at step %d: got %v at step %d", name, last, err, seen)
			}
		}
	}
}
