package views

import (
	"math"
	"testing"
)

func TestEachRegionHasTheShareAndTheMeanOfItsRows(t *testing.T) {
	s := exampleSource(t, "curve")
	rows, _ := s.result.Rows()
	tree := s.result.Regions()
	sides := s.borderSides(tree, rows.Sample.Raw)
	counts := make([]float64, len(tree))
	sums := make([]float64, len(tree))
	for r, y := range rows.Sample.Y {
		leaf := leafOf(tree, sides.Col(r))
		counts[leaf]++
		sums[leaf] += y
	}

	view := s.Regions()
	for i, node := range view.Nodes {
		if node.Children != nil {
			continue
		}
		share := counts[i] / float64(view.Sample)
		mean := sums[i] / counts[i]
		if math.Abs(float64(node.Share)-share) > 1e-12 || math.Abs(float64(node.Value)-mean) > 1e-9 {
			t.Errorf("region %s has share %v and mean %v, and its rows %v and %v", node.Name, node.Share, node.Value, share, mean)
		}
	}
}

func TestARuleNamesTheStrongFeaturesAndTheirDirections(t *testing.T) {
	features := []feature{{deviation: 1}, {deviation: 1, indicator: true, label: "sex = male"}, {deviation: 1}}
	features[0].Name = "age"
	for _, c := range []struct {
		normal []Float
		side   Float
		want   string
	}{
		{[]Float{1, -2, 0.9}, +1, "not sex = male, age ↑"},
		{[]Float{1, -2, 0.9}, -1, "sex = male, age ↓"},
		{[]Float{1, 0.3, 0}, +1, "age ↑"},
	} {
		got := describeSide(c.normal, c.side, features)
		if got != c.want {
			t.Errorf("side %v of %v is %q, want %q", c.side, c.normal, got, c.want)
		}
	}
}
