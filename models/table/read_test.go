package table

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"basislab/internal/message"
)

const clean = "dose,soil,mass\n-0.5,clay,1200.5\n1.5,sand,980\n,clay,15000.25\n2,sand,1100\n"

// describe writes what a fit would get: each usable column's name and values.
func describe(file string, options Options) (string, error) {
	t, err := Read(strings.NewReader(file), options)
	if err != nil {
		return "", err
	}
	var parts []string
	for _, c := range t.Columns {
		if c.Unusable() != "" {
			continue
		}
		if levels := c.Levels(); c.Type == Category {
			parts = append(parts, fmt.Sprint(c.Name, levels.Names, levels.Codes))
			continue
		}
		values, err := c.Values(c.Type)
		if err != nil {
			return "", err
		}
		parts = append(parts, fmt.Sprint(c.Name, values))
	}
	return strings.Join(parts, " "), nil
}

func TestFilesAsPeopleSaveThemReadAsTheCleanOne(t *testing.T) {
	const want = "dose[-0.5 1.5 NaN 2] soil[clay sand] [0 1 0 1] mass[1200.5 980 15000.25 1100]"
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	header, rows, _ := strings.Cut(clean, "\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := packer.Write([]byte(clean)); err != nil || packer.Close() != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"clean":               clean,
		"byte-order mark":     "\ufeff" + clean,
		"UTF-16":              utf16,
		"gzip":                packed.String(),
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
		"R row names":         `"dose" "soil" "mass"` + "\n\"1\" -0.5 \"clay\" 1200.5\n\"2\" 1.5 \"sand\" 980\n\"3\" NA \"clay\" 15000.25\n\"4\" 2 \"sand\" 1100\n",
	} {
		if got, err := describe(file, Options{}); got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestReadings(t *testing.T) {
	for _, c := range []struct {
		name, file string
		options    Options
		want       string
	}{
		{"no header", "1,2\n3,5\n", Options{}, "column1[1 3] column2[2 5]"},
		{"no header, decimal commas", "0,5;1,25\n1,5;2,75\n", Options{}, "column1[0.5 1.5] column2[1.25 2.75]"},
		{"pandas' numbered columns", "0,1,2\n5,1,7\n6,2,9\n", Options{}, "0[5 6] 1[1 2] 2[7 9]"},
		{"a header of numbers, named", "400,410\n1,2\n3,5\n", Options{Header: 1}, "400[1 3] 410[2 5]"},
		{"short names are not units", "a,b\nm,s\n1,2\n3,5\n", Options{}, "a[1 3] b[2 5]"},
		{"a title above names like units", "Trial,\nt,v\n1,2\n3,5\n", Options{}, "t[1 3] v[2 5]"},
		{"export details like rows", "Instrument,Z1\nSamples,3\n\nsoil,y\nclay,1\nsand,2\nclay,4\n", Options{}, "soil[clay sand] [0 1 0] y[1 2 4]"},
		{"one column of decimal commas", "x\n0,5\n1,5\n", Options{}, "x[0.5 1.5]"},
		{"one column of phrases", "soil\nred clay\nred sand\nred clay\n", Options{}, "soil[red clay red sand] [0 1 0]"},
		{"the same name twice", "x,x\n1,2\n3,5\n", Options{}, "x[1 3] x_2[2 5]"},
		{"a named encoding", "b\xe9ton,y\n1,2\n3,5\n", Options{Encoding: "windows-1252"}, "béton[1 3] y[2 5]"},
		{"a named missing mark", "x,y\n1,2\n-999.0,5\n2,nd\n", Options{Missing: []string{"-999", "nd"}}, "x[1 NaN 2] y[2 5 NaN]"},
		{"a named decimal mark", "x;y\n1.234;1\n2.500;2\n", Options{Decimal: "comma"}, "x[1234 2500] y[1 2]"},
		{"percent and currency", "x,y\n12%,$5\n50%,$7.5\n", Options{}, "x[0.12 0.5] y[5 7.5]"},
		{"ISO dates", "d,y\n1970-01-02,1\n1970-01-03T12:00:00Z,2\n", Options{}, "d[1 2.5] y[1 2]"},
		{"dates that show their order", "d,y\n02/01/1970,1\n13/01/1970,2\n", Options{}, "d[1 12] y[1 2]"},
		{"a named date order", "d,y\n02/01/1970,1\n01/01/1970,2\n", Options{DateOrder: "month-first"}, "d[31 0] y[1 2]"},
		{"None is a level", "c,y\nNone,1\nmild,2\nNone,4\n", Options{}, "c[None mild] [0 1 0] y[1 2 4]"},
		{"colours are no comments", "c,y\n#f00,1\n#00f,2\n#f00,4\n", Options{}, "c[#00f #f00] [1 0 1] y[1 2 4]"},
		{"levels that differ by case", "c\n" + strings.Repeat("hid\nhId\n", 2), Options{}, "c[hId hid] [1 0 1 0]"},
		{"one odd spelling", "c\nclay\nclay\nClay\nclay\nclay\nsand\n", Options{}, "c[clay sand] [0 0 0 0 0 1]"},
		{"identifiers, constants and a sweep", "id,dose,k,name\n1,1,0.1,a\n2,2,0.1,b\n3,3,0.1,c\n4,4,0.1,d\n", Options{}, "dose[1 2 3 4]"},
	} {
		if got, err := describe(c.file, c.options); got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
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
		{strings.Repeat("x,", MaxColumns) + "y\n" + strings.Repeat("1,", MaxColumns) + "1\n", "the limit is 2000"},
	} {
		_, err := describe(c.file, Options{})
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
		if _, err := Read(io.MultiReader(strings.NewReader("x\n"), text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzAnyFileIsReadOrRefused(f *testing.F) {
	for _, seed := range []string{clean, trialARFF, "# a b\n1 2\n", "a;b\nkg;m\n1,5;\"x\n", "Title\n\n,a\n0,01/02/2024\nTotal,1\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := describe(file, Options{}); err != nil {
			if _, ok := errors.AsType[*message.InputError](err); !ok {
				t.Errorf("not worded for the user: %v", err)
			}
		}
	})
}

func TestShortDecimalsAreRoundedAsStrconvRoundsThem(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		cell := strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(20)-6), 'f', rng.IntN(18), 64)
		want, _ := strconv.ParseFloat(cell, 64)
		if got, _, ok := parseNumber(cell, "point"); !ok || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s is read as %v", cell, got)
		}
	}
	for _, cell := range []string{"", ".", "-", "-.", "1-2", "+-1", "e"} {
		if IsNumber(cell) {
			t.Errorf("%q is read as a number", cell)
		}
	}
}
