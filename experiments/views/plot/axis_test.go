package plot

import (
	"slices"
	"testing"
)

func TestRoundingKeepsFiveDigitsOfTheRange(t *testing.T) {
	for _, c := range []struct {
		values []float64
		want   []Float
	}{
		{[]float64{0.1234567, 0.9}, []Float{0.12346, 0.9}},
		{[]float64{2000.1234567, 2000.9}, []Float{2000.12346, 2000.9}},
		{[]float64{0.4, 1234567.6}, []Float{0, 1234568}},
		{[]float64{0.1234567, 0.1234567}, []Float{0.1234567, 0.1234567}},
	} {
		got := Rounded(c.values)
		if !slices.Equal(got, c.want) {
			t.Errorf("%v gives %v, want %v", c.values, got, c.want)
		}
	}
}

func TestLargestKeepsTheOrderOfEqualValues(t *testing.T) {
	values := []float64{1, 3, 2, 3}
	for n, want := range map[int][]int{2: {1, 3}, 9: {1, 3, 2, 0}} {
		got := Largest(values, n)
		if !slices.Equal(got, want) {
			t.Errorf("the %d largest are at %v, want %v", n, got, want)
		}
	}
}
