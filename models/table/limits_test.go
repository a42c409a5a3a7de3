package table

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"basislab/internal/message"
)

// allocated returns the megabytes that a function allocates, whether or not it keeps them.
func allocated(do func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc-before.TotalAlloc) >> 20
}

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := io.WriteString(packer, text); err != nil || packer.Close() != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestSmallFilesThatUnpackToHugeTablesAreRefusedInLittleMemory(t *testing.T) {
	const mostMegabytes = 200
	small := sheetOf("'x,'y / 1,2 / 3,5")
	sharedRows := "<sheetData>" + strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 3000) + "</sheetData>"
	longString := map[string]string{"xl/sharedStrings.xml": "<sst><si><t>" + strings.Repeat("x", 500_000) + "</t></si></sst>"}
	padding := strings.Repeat("<xf/>", 7<<20)
	hugeList := "\x29\xfc\xff\xff\xff\xff\x07" // a footer whose schema claims 2³¹ − 1 elements
	for _, c := range []struct{ name, file, want string }{
		{"one string in every row", fixture(t, "long_strings.parquet"), "larger than 1 GB when unpacked"},
		{"a prefix that every row shares", fixture(t, "long_prefixes.parquet"), "larger than 1 GB when unpacked"},
		{"a false length in the footer", "PAR1" + hugeList + "\x07\x00\x00\x00PAR1", "damaged"},
		{"lines of millions of cells", gzipped(t, strings.Repeat(strings.Repeat("1,", 3_500_000)+"1\n", 2)),
			"limit of 2000 columns"},
		{"long cells", strings.Repeat(gzipped(t, strings.Repeat("x", 4<<20)+",1\n"), 260), "larger than 1 GB when unpacked"},
		{"a record of many lines", gzipped(t, strings.Repeat("\"\n\",", 2_000_000)), "limit of 2000 columns"},
		{"a quote that is never closed", gzipped(t, "x\n\""+strings.Repeat("1\n", 5<<20)), "never closed"},
		{"an ARFF row of millions of cells", "@relation r\n@attribute x real\n@data\n" + strings.Repeat("1,", 3_500_000),
			"line 4 has"},
		{"huge styles", workbookOf(t, small, map[string]string{"xl/styles.xml": padding}), `part "xl/styles.xml" unpacks to`},
		{"a huge sheet of nothing", workbookOf(t, small+padding, nil), `part "xl/sheet.xml" unpacks to`},
		{"a tag without end", workbookOf(t, "<a "+strings.Repeat(`b="" `, 1<<20), nil), "longer than 1 MB"},
		{"a shared string in every row", workbookOf(t, sharedRows, longString), "larger than 1 GB when unpacked"},
	} {
		var err error
		megabytes := allocated(func() { _, err = Read(strings.NewReader(c.file), Options{}) })
		if err == nil || !strings.Contains(err.Error(), c.want) || megabytes > mostMegabytes {
			t.Errorf("%s: got %v after %d MB, want %q", c.name, err, megabytes, c.want)
		}
	}
}

func TestPartsAndCellsThatHoldNothingCostNothing(t *testing.T) {
	hugeTheme := workbookOf(t, sheetOf("'x,'y / 1,2 / 3,5"), map[string]string{"xl/theme/theme1.xml": strings.Repeat("<a/>",
		10<<20)})
	for _, file := range []string{hugeTheme, fixture(t, "far_cell.xlsx")} {
		if megabytes := allocated(func() { mustRead(t, Reader{EveryRow: true}, file) }); megabytes > 10 {
			t.Errorf("reading took %d MB", megabytes)
		}
	}
}

// A damaged length must not be believed. Each byte in turn is made the start of a large number.
func TestDamagedParquetIsRefusedInLittleMemory(t *testing.T) {
	for _, name := range []string{"pages_v1.parquet", "pages_v2.parquet"} {
		whole := []byte(fixture(t, name))
		megabytes := allocated(func() {
			for at := 4; at < len(whole)-4; at += 3 {
				file := bytes.Clone(whole)
				copy(file[at:], "\xfe\xff\xff\xff\x07")
				_, err := Read(bytes.NewReader(file), Options{})
				if _, worded := errors.AsType[*message.InputError](err); err != nil && !worded {
					t.Errorf("%s, byte %d: %v", name, at, err)
				}
			}
		})
		if megabytes > len(whole) { // three for each try
			t.Errorf("%s took %d MB", name, megabytes)
		}
	}
}

func TestTheFirstRecordsAreChargedFor(t *testing.T) {
	const budget = 16 << 20 // twice what the file's text costs, and half of what its cells do
	errFull := errors.New("no more memory")
	left := budget
	reader := Reader{Reserve: func(bytes int) error {
		left -= bytes
		if left < 0 {
			return errFull
		}
		return nil
	}}
	file := gzipped(t, strings.Repeat("1"+strings.Repeat(",", 16_000)+"\n", 150))
	if _, err := reader.Read(t.Context(), strings.NewReader(file)); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}

func TestReadingStopsWhenTheContextEnds(t *testing.T) {
	files := map[string]string{"CSV": clean, "ARFF": trialARFF, "xlsx": fixture(t, "merged.xlsx"), "Parquet": fixture(t,
		"index.parquet")}
	for name, file := range files {
		var requests int
		mustRead(t, Reader{Reserve: func(int) error { requests++; return nil }}, file)
		for _, last := range []int{1, requests / 2, requests} {
			ctx, cancel := context.WithCancel(t.Context())
			seen := 0
			reader := Reader{Reserve: func(int) error {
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
