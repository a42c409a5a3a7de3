package export_test

import (
	"strings"
	"testing"

	"basislab/models/export"
)

func TestAnExportsHeaderSaysWhatItNeedsAndHolds(t *testing.T) {
	m := valueCases["day first"].model()
	want := map[string]string{
		"python": "or 21/07/2023",
		"r":      "or 21/07/2023",
		"onnx":   "days since 1970",
		"latex":  "written as -999",
	}
	for _, format := range export.Formats {
		for _, holdsRows := range []bool{false, true} {
			m.HoldsRows = holdsRows
			_, file, err := export.Write(m, format.Name)
			if err != nil || strings.Contains(string(file), export.RowsWarning) != holdsRows {
				t.Errorf("%s, for a model with HoldsRows %v: %v, %.400s", format.Name, holdsRows, err, file)
			}
			if !strings.Contains(string(file), want[format.Name]) {
				t.Errorf("%s lacks %q: %.600s", format.Name, want[format.Name], file)
			}
		}
	}
}
