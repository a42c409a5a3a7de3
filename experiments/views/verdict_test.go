package views

import "testing"

func TestUnitsAreListedAsInASentence(t *testing.T) {
	cases := map[string]map[string]int{
		"":                          nil,
		"1 sigmoid":                 {"sigmoid": 1},
		"2 sigmoids and 1 Gaussian": {"sigmoid": 2, "gaussian": 1},
		"7 sigmoids, 1 linear unit and 3 Gaussians": {"sigmoid": 7, "linear": 1, "gaussian": 3},
	}
	for want, kinds := range cases {
		got := DescribeUnits(kinds)
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
