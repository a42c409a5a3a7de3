package experiments_test

import (
	"fmt"
	"math"
	"testing"

	"basislab/experiments"
)

func TestWithoutItsTableAStoredRunIsClearedOnlyIfItKeptEveryRow(t *testing.T) {
	for rows, want := range map[int]bool{100: false, 3000: true} {
		table := "x,y"
		for r := range rows {
			table += fmt.Sprintf(" / %.4f,%.4f", math.Sin(float64(r)), math.Cos(float64(r*r)))
		}
		r := run(t, table, experiments.Spec{Target: "y", Model: "linear"})
		if err := r.Recheck(t.Context(), nil, true); err != nil {
			t.Fatal(err)
		}
		if r.Model.HoldsRows != want || r.Summary.HoldsRows != want {
			t.Errorf("%d rows: holds_rows is %v, and %v in the summary", rows, r.Model.HoldsRows, r.Summary.HoldsRows)
		}
	}
}
