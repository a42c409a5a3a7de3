package experiments_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/models/dense"
)

func TestTheStrongestRowsAreEachUnitsHighest(t *testing.T) {
	r, _ := fitCurve(t)
	train := r.Detail.Train // The table is small, so this is every training row.
	var want []int32
	for _, values := range r.Model.Network.Values(r.Model.Features(train.Raw())).RowSlices() {
		order := make([]int, len(values))
		floats.ArgsortStable(floats.ScaleTo(make([]float64, len(values)), -1, values), order)
		want = append(want, dense.Pick(train.Lines, order[:experiments.StrongestRows])...)
	}
	slices.Sort(want)
	want = slices.Compact(want)
	if !slices.Equal(r.Detail.Strongest.Lines, want) {
		t.Errorf("got the lines %v, want %v", r.Detail.Strongest.Lines, want)
	}
}
