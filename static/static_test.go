package static

import (
	"path"
	"strings"
	"testing"
)

// A saved page finds a module by its base name alone, so one of two namesakes would be lost.
func TestNoTwoModulesHaveOneName(t *testing.T) {
	seen := map[string]string{}
	for name := range contents() {
		if !strings.HasPrefix(name, "js/") {
			continue
		}
		if other, found := seen[path.Base(name)]; found {
			t.Errorf("%s and %s have the same base name", name, other)
		}
		seen[path.Base(name)] = name
	}
	if seen[path.Base(PlotEntry)] != PlotEntry {
		t.Errorf("%s is not among the modules", PlotEntry)
	}
}
