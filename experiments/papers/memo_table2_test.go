package papers

import (
	"testing"
)

func TestTable2IsBeaten(t *testing.T) {
	t.Parallel()
	r := quickReport(t, memoTable2, nil)
	for _, row := range r.Rows {
		c := r.Cell(row.Name, "train_l2")
		if !(c.Ratio < 0.5) {
			t.Errorf("%s trains to %v, against %v", row.Name, c.Measured, c.Published)
		}
	}
	if len(r.Rows) != 29 || r.Cell("F3 mlp 3", "test_l2").Published != 7.6e-5 || r.Targets[1].Answer != "yes" {
		t.Errorf("%d rows; %v", len(r.Rows), r.Targets)
	}
}
