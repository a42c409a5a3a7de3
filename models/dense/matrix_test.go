package dense

import (
	"slices"
	"testing"
)

func TestViewsAndCopiesHoldTheRightCells(t *testing.T) {
	m := FromRows([]float64{1, 2, 3}, []float64{4, 5, 6})
	corner := m.RowRange(1, 2).ColRange(1, 3)
	for _, c := range []struct {
		name string
		got  Matrix
		want [][]float64
	}{
		{"a view of a view", corner, [][]float64{{5, 6}}},
		{"no rows, past the end of a view", corner.RowRange(1, 1), nil},
		{"picked rows", m.PickRows([]int{1, -1}), [][]float64{{4, 5, 6}, {0, 0, 0}}},
		{"picked columns", m.PickCols([]int{2, -1, 0}), [][]float64{{3, 0, 1}, {6, 0, 4}}},
		{"beside", m.ColRange(2, 3).Beside(m.ColRange(0, 1)), [][]float64{{3, 1}, {6, 4}}},
		{"above", corner.Above(m.ColRange(0, 2)), [][]float64{{5, 6}, {1, 2}, {4, 5}}},
		{"transposed", m.ColRange(1, 3).Transposed(), [][]float64{{2, 5}, {3, 6}}},
	} {
		if !slices.EqualFunc(c.got.RowSlices(), c.want, slices.Equal) {
			t.Errorf("%s: got %v, want %v", c.name, c.got.RowSlices(), c.want)
		}
	}
}

func TestFillingAViewLeavesTheRestAlone(t *testing.T) {
	m := New(2, 7)
	m.ColRange(1, 6).Fill([]float64{8, 9})
	want := []float64{0, 8, 8, 8, 8, 8, 0, 0, 9, 9, 9, 9, 9, 0}
	if !slices.Equal(m.Data, want) {
		t.Errorf("got %v, want %v", m.Data, want)
	}
}
