package site

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"basislab/experiments/examples"
	"basislab/models/table"
)

// dot is a row in an example's thumbnail, with each field from 0 to 1.
type dot struct{ x, y, shade float64 }

func (d dot) attributes() map[string]any {
	return map[string]any{
		"cx": fmt.Sprintf("%.1f", 8+184*d.x), "cy": fmt.Sprintf("%.1f", 112-104*d.y), "r": "2.3", "opacity": fmt.Sprintf("%.2f", 0.08+0.85*d.shade),
	}
}

// sketches draws each example from its own rows.
var sketches = sync.OnceValues(func() (map[string][]dot, error) {
	all := map[string][]dot{}
	for _, example := range examples.All {
		t, err := table.Read(strings.NewReader(example.CSV()), table.Options{})
		if err != nil {
			return nil, err
		}
		columns := [3][]float64{2: slices.Repeat([]float64{0.55}, t.Rows())}
		for i, name := range example.Sketch {
			if columns[i], err = unitRange(t.Find(name)); err != nil {
				return nil, err
			}
		}
		for r := range min(t.Rows(), 700) {
			if d := (dot{columns[0][r], columns[1][r], columns[2][r]}); !math.IsNaN(d.x + d.y) {
				all[example.Name] = append(all[example.Name], d)
			}
		}
	}
	return all, nil
})

// unitRange scales a column to run from 0 to 1, by logarithms if it spans decades.
func unitRange(c *table.Column) (values []float64, err error) {
	if values = c.Levels().Codes; c.Type != table.Category {
		if values, err = c.Values(c.Type); err != nil {
			return nil, err
		}
	}
	present := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	low, high, scaled := slices.Min(present), slices.Max(present), make([]float64, len(values))
	for r, v := range values {
		if scaled[r] = (v - low) / (high - low); low > 1 && high > 100*low {
			scaled[r] = math.Log(v/low) / math.Log(high/low)
		}
	}
	return scaled, nil
}
