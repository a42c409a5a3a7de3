package papers

import (
	"testing"
)

func TestTable1IsBeaten(t *testing.T) {
	t.Parallel()
	r := quickReport(t, memoTable1, nil)
	for _, row := range r.Rows {
		three := r.Cell(row.Name, "eps").Ratio
		five := r.Cell(row.Name, "eps_five").Ratio
		if !(three <= 1 && five <= 0.5) {
			t.Errorf("C = %s: the ratios are %v and %v", row.Name, three, five)
		}
	}
}
