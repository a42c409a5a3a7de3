package experiments_test

import (
	"slices"
	"strings"
	"testing"

	"basislab/experiments"
)

func TestAClassWithOneRowStaysInTraining(t *testing.T) {
	tooSmallToSplit := "x,c / 0,a / 1,a / 2,a / 3,b / 4,b / 5,b / 6,c"
	largeEnough := "x,c" + strings.Repeat(" / 0,a / 3,b", 10) + " / 6,c"
	for _, rows := range []string{tooSmallToSplit, largeEnough} {
		r := run(t, rows, experiments.Spec{Target: "c", Holdout: new(0.5)})
		wantNote(t, r, `"c" stayed in training and was not tested`)
		trained := r.Summary.Metrics.Train.Confusion[2]
		if trained[0]+trained[1]+trained[2] != 1 {
			t.Errorf("training has %v of class c", trained)
		}
	}
}

func TestFoldsHoldOutEachRowOnceAndEachClassAlike(t *testing.T) {
	rows := "x,side" + strings.Repeat(" / 0.1,a / 0.7,a / 0.4,a / 0.9,b", 10)
	var lines []int32
	for fold := range 5 {
		r := run(t, rows, experiments.Spec{Target: "side", Model: "linear", Folds: 5, Fold: fold})
		rare := r.Summary.Metrics.Test.Confusion[1]
		if rare[0]+rare[1] != 2 {
			t.Errorf("fold %d tests %v of the rare class", fold, rare)
		}
		lines = append(lines, r.Detail.Test.Lines...)
	}
	slices.Sort(lines)
	if len(lines) != 40 || len(slices.Compact(lines)) != 40 {
		t.Errorf("the folds test the lines %v", lines)
	}
}
