package views

import (
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/experiments/examples"
	"basislab/models/table"
)

// fitted holds each example's result, since several tests read one.
var fitted = map[string]*experiments.Result{}

// exampleSource fits a built-in table with the default recipe, and shows it to its owner.
func exampleSource(t *testing.T, name string) *Source {
	t.Helper()
	if result, ok := fitted[name]; ok {
		return WithData(result)
	}
	example := examples.Find(name)
	rows, err := table.Read(strings.NewReader(example.CSV()), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	spec := experiments.Spec{Target: example.Target}
	result, err := experiments.Run(t.Context(), rows, spec, experiments.Options{Detail: true, Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	fitted[name] = result
	return WithData(result)
}

func TestUnitsAreNumberedByFallingShare(t *testing.T) {
	s := exampleSource(t, "curve")
	numbers := s.unitNumbers()
	for i, index := range s.UnitOrder() {
		if numbers[index] != i+1 {
			t.Errorf("unit %d of the network comes in place %d, and has number %d", index, i+1, numbers[index])
		}
		if i > 0 && s.result.Units[i].Share > s.result.Units[i-1].Share {
			t.Errorf("unit %d has a larger share than the one before it", i+1)
		}
	}
}
