package examples

import (
	"strings"
	"testing"

	"basislab/models/table"
)

func TestEachExampleHasItsColumnsAndNeverChanges(t *testing.T) {
	for _, e := range All {
		text := e.CSV()
		if Find(e.Name) != e || e.CSV() != text {
			t.Errorf("%s is not found by its name, or changes between calls", e.Name)
		}
		parsed, err := table.Read(strings.NewReader(text), table.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range append([]string{e.Target}, e.Sketch...) {
			if parsed.Find(name) == nil {
				t.Errorf("%s has no column %q", e.Name, name)
			}
		}
	}
}
