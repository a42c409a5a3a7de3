package validate_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"basislab/experiments/validate"
	"basislab/models/dense"
	"basislab/models/table"
)

// classRows has so many rows of each class.
func classRows(sizes ...int) validate.Rows {
	var y []float64
	for class, size := range sizes {
		y = append(y, slices.Repeat([]float64{float64(class)}, size)...)
	}
	return validate.Rows{Indices: dense.Indices(len(y)), Y: y, Classes: len(sizes)}
}

func classSizes(rows validate.Rows, indices []int) []int {
	sizes := make([]int, rows.Classes)
	for _, r := range indices {
		sizes[int(rows.Y[r])]++
	}
	return sizes
}

func wantPartition(t *testing.T, rows validate.Rows, split validate.Split) {
	t.Helper()
	all := slices.Concat(split.Train, split.Test)
	slices.Sort(all)
	if !slices.Equal(all, rows.Indices) || !slices.IsSorted(split.Train) || !slices.IsSorted(split.Test) {
		t.Errorf("%+v is no ordered partition of %v", split, rows.Indices)
	}
}

func TestAHoldoutTakesItsShareOfEachClass(t *testing.T) {
	cases := map[string]struct {
		sizes, want []int
		share       float64
	}{
		"whole shares":                 {sizes: []int{30, 10}, share: 0.2, want: []int{6, 2}},
		"small classes add up":         {sizes: []int{2, 2, 2, 2, 2}, share: 0.2, want: []int{0, 1, 0, 1, 0}},
		"a class keeps a training row": {sizes: []int{1, 2, 0}, share: 0.9, want: []int{0, 1, 0}},
		"no share":                     {sizes: []int{5, 5}, share: 0, want: []int{0, 0}},
	}
	for name, c := range cases {
		rows := classRows(c.sizes...)
		split := rows.Holdout(c.share, 1)
		wantPartition(t, rows, split)
		got := classSizes(rows, split.Test)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the classes have %v test rows, want %v", name, got, c.want)
		}
	}
}

func TestAHoldoutIsDecidedByItsSeedAndFavoursNoRow(t *testing.T) {
	const seeds, share = 2000, 0.25
	rows := validate.Rows{Indices: []int{0, 1, 2, 4, 5, 7, 8, 9}, Y: make([]float64, 10)}
	timesTested := make([]float64, len(rows.Y))
	for seed := range uint64(seeds) {
		split := rows.Holdout(share, seed)
		wantPartition(t, rows, split)
		if !slices.Equal(split.Test, rows.Holdout(share, seed).Test) {
			t.Fatalf("seed %d gives two splits", seed)
		}
		for _, r := range split.Test {
			timesTested[r]++
		}
	}
	binomialDeviation := math.Sqrt(seeds * share * (1 - share))
	for _, r := range rows.Indices {
		if math.Abs(timesTested[r]-seeds*share) > 4*binomialDeviation {
			t.Errorf("row %d is tested under %v of %d seeds", r, timesTested[r], seeds)
		}
	}
}

func TestFoldsTestEachRowOnceAndEachClassAlike(t *testing.T) {
	const folds = 5
	rows := classRows(30, 10)
	var tested []int
	for fold := range folds {
		split := rows.Folds(folds, 1)[fold]
		wantPartition(t, rows, split)
		sizes := classSizes(rows, split.Test)
		if !slices.Equal(sizes, []int{6, 2}) {
			t.Errorf("fold %d tests %v rows of the classes", fold, sizes)
		}
		tested = append(tested, split.Test...)
	}
	slices.Sort(tested)
	if !slices.Equal(tested, rows.Indices) {
		t.Errorf("the folds test the rows %v", tested)
	}
}

func TestASplitColumnIsFollowedOrItsFaultNamed(t *testing.T) {
	parsed, err := table.Read(strings.NewReader("part,y\nTrain,1\nTEST,2\nmaybe,3\ntrain,4\n"), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	rows := validate.Rows{Indices: []int{0, 1, 3}, Y: make([]float64, 4)}
	split, err := rows.ByColumn(parsed, parsed.Find("part"))
	if err != nil || !slices.Equal(split.Train, []int{0, 3}) || !slices.Equal(split.Test, []int{1}) {
		t.Errorf("got %+v and %v", split, err)
	}

	rows.Indices = dense.Indices(4)
	_, err = rows.ByColumn(parsed, parsed.Find("part"))
	if err == nil || !strings.Contains(err.Error(), `line 4, column "part"`) {
		t.Errorf("got %v", err)
	}
}

// numberRows is so many rows of a target of numbers, under a scheme.
func numberRows(n int, scheme validate.Scheme) validate.Rows {
	return validate.Rows{Indices: dense.Indices(n), Y: make([]float64, n), Scheme: scheme}
}

func TestNoGroupIsOnBothSidesOfASplit(t *testing.T) {
	var groups []int
	for r := range 200 {
		groups = append(groups, r*r%23) // twelve groups of two sizes, scattered
	}
	rows := numberRows(len(groups), validate.Scheme{Kind: validate.ByGroups, Groups: groups})
	splits := append(rows.CrossValidation(1), rows.Holdout(0.3, 1), rows.Holdout(0.001, 1), rows.Holdout(0.9, 1))
	for _, split := range splits {
		wantPartition(t, rows, split)
		trained := dense.Pick(groups, split.Train)
		isShared := slices.ContainsFunc(split.Test, func(r int) bool { return slices.Contains(trained, groups[r]) })
		if isShared || len(split.Test) == 0 || len(split.Train) == 0 {
			t.Errorf("the groups %v are tested on a fit to %v", dense.Pick(groups, split.Test), trained)
		}
	}
	if len(rows.Folds(20, 1)) != 12 {
		t.Errorf("twelve groups fill %d folds", len(rows.Folds(20, 1)))
	}
}

func TestInTimeEveryTestRowIsLaterThanEveryTrainingRow(t *testing.T) {
	var times []float64
	for r := range 300 {
		times = append(times, float64(r*7%100)) // each of 100 days three times, out of order
	}
	rows := numberRows(len(times), validate.Scheme{Kind: validate.ByTime, Times: times})
	var windows [][3]float64
	for _, split := range slices.Concat(rows.CrossValidation(1), rows.Folds(3, 1), []validate.Split{rows.Holdout(0.1, 1)}) {
		tested := dense.Pick(times, split.Test)
		windows = append(windows, [3]float64{slices.Max(dense.Pick(times, split.Train)), slices.Min(tested), slices.Max(tested)})
	}
	want := [][3]float64{{59, 60, 79}, {79, 80, 99}, {24, 25, 49}, {49, 50, 74}, {74, 75, 99}, {89, 90, 99}}
	if !slices.Equal(windows, want) {
		t.Errorf("the last trained, first tested and last tested days are %v", windows)
	}
}
