package tabletest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"embed"
	"errors"
	"io"
	"maps"
	"strings"
	"testing"
)

//go:embed testdata
var fixtures embed.FS

// Fixture returns a workbook or a Parquet file from testdata.
func Fixture(t testing.TB, name string) string {
	t.Helper()
	file, err := fixtures.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

// TrialARFF holds the same table as the fixtures trial.xlsx and plain.parquet.
const TrialARFF = `% A field trial
@RELATION 'a trial'

@attribute day date "yyyy-MM-dd"
@ATTRIBUTE 'dose' REAL
@attribute soil {clay, 'wet, red sand'}
@attribute mass numeric
@data
2024-02-01, -0.5, clay, 1200.5
% paused
"2024-03-02",1.234,'wet, red sand',980
{0 ?, 1 ?, 3 15000.25}
2024-01-04,2,?,1100
`

// Lines turns " / " into line ends.
func Lines(text string) string { return strings.ReplaceAll(text, " / ", "\n") + "\n" }

// Gzipped compresses a text.
func Gzipped(t testing.TB, text string) string {
	t.Helper()
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := io.WriteString(packer, text)
	if err := errors.Join(err, packer.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

// Workbook packs a sheet's XML, and any other parts, as an xlsx file.
func Workbook(t testing.TB, sheet string, others map[string]string) string {
	parts := map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Data" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="sheet.xml"/></Relationships>`,
		"xl/styles.xml":              `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/sheet.xml":               "<worksheet>" + sheet + "</worksheet>",
	}
	maps.Copy(parts, others)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := part.Write([]byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// Sheet writes rows of cells. One that starts with an apostrophe is text, with ; for a comma.
// One that starts with @ is a date.
func Sheet(rows string) string {
	var xml strings.Builder
	for row := range strings.SplitSeq(rows, " / ") {
		xml.WriteString("<row>")
		for cell := range strings.SplitSeq(row, ",") {
			if text, ok := strings.CutPrefix(cell, "'"); ok {
				xml.WriteString(`<c t="inlineStr"><is><t>` + strings.ReplaceAll(text, ";", ",") + "</t></is></c>")
			} else if serial, ok := strings.CutPrefix(cell, "@"); ok {
				xml.WriteString(`<c s="1"><v>` + serial + "</v></c>")
			} else {
				xml.WriteString("<c><v>" + cell + "</v></c>")
			}
		}
		xml.WriteString("</row>")
	}
	return "<sheetData>" + xml.String() + "</sheetData>"
}
