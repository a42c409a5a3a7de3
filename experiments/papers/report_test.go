package papers

import (
	"slices"
	"testing"
)

// R gives these with quantile(c(7, 1, 4, 2)).
func TestAMedianAndItsQuartilesAgreeWithR(t *testing.T) {
	var c Cell
	c.setMedian([]float64{7, 1, 4, 2})
	if c.Measured != 3 || !slices.Equal(c.Quartiles, []Float{1.75, 4.75}) || c.Spread != 1.5 {
		t.Errorf("got %+v", c)
	}
}
