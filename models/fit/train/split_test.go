package train

import (
	"slices"
	"testing"

	"basislab/models/dense"
	"basislab/models/likelihood"
)

func checkSplit(t *testing.T, p Problem, split Split) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(split.Train, split.Held))), dense.Indices(p.Rows())) {
		t.Errorf("%+v does not have each row once", split)
	}
	if len(split.Train) == 0 || len(split.Held) == 0 {
		t.Errorf("%+v has an empty side", split)
	}
	fold := p.Fold(split)
	for _, group := range fold.Held.Groups {
		if slices.Contains(fold.Train.Groups, group) {
			t.Fatalf("group %d is on both sides", group)
		}
	}
}

func TestSplitsKeepGroupsWhole(t *testing.T) {
	for _, groups := range []int{4, 7, 30} {
		p := inGroups(regression(60, 2, 0), groups)
		checkSplit(t, p, p.HoldOut(seeded(1), 12))
		checkSplit(t, p, p.HoldOut(seeded(1), 60))
		for _, split := range p.StratifiedSplits(seeded(1), 4, 4) {
			checkSplit(t, p, split)
		}
	}
}

func TestRowsOfOneGroupOrOfNoneAreHeldOutSingly(t *testing.T) {
	p := regression(60, 2, 0)
	for _, p := range []Problem{p, inGroups(p, 1)} {
		fold := p.HoldOutFifth(seeded(1))
		if fold.Held.Rows() != 12 || fold.Train.Rows() != 48 {
			t.Errorf("%d rows are held, and %d train", fold.Held.Rows(), fold.Train.Rows())
		}
	}
}

func TestEachPartHasItsShareOfEachClassButATinyOne(t *testing.T) {
	classes := slices.Concat(slices.Repeat([]int{0}, 40), slices.Repeat([]int{1}, 8), slices.Repeat([]int{2}, 3))
	p := Problem{X: dense.New(0, len(classes)), Y: dense.New(3, len(classes)), Likelihood: likelihood.Softmax(3)}
	for r, class := range classes {
		p.Y.Set(class, r, 1)
	}
	for _, split := range p.StratifiedSplits(seeded(1), 4, 4) {
		held := p.WithRows(split.Held).RowsByClass()
		if len(held[0]) != 10 || len(held[1]) != 2 || len(held[2]) != 0 {
			t.Errorf("the held rows of each class are %v", held)
		}
	}
}
