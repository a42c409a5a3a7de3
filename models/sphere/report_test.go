package sphere

import (
	"fmt"
	"strings"
	"testing"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

func TestWhatCannotBeExpressedIsNamed(t *testing.T) {
	sigmoid := oneUnit(unit.Sigmoid, []float64{3, 4}, 0)
	ellipse := oneUnit(unit.Gaussian, []float64{1, 2}, 0, 0)
	for _, c := range []struct {
		to   string
		m    *models.Model
		want string
	}{
		{"dummy", plainModel(2, sigmoid, sigmoid), "unit 1, 2: a dummy input exists only"},
		{"mlp", plainModel(2, sigmoid, ellipse), "unit 2: it is not a Gaussian with one width"},
		{"radial", plainModel(2, oneUnit(unit.Linear, []float64{1, 1}, 0)), "unit 1: it is not a sigmoid"},
		{"gaussian", plainModel(2, ellipse), "no sigmoid unit"},
		{"spline", plainModel(2, sigmoid), `not "spline"`},
	} {
		to := Conversion{To: c.to}
		_, err := Convert(t.Context(), c.m, dense.New(2, 0), to, []int{1, 2})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		checkErr := Check(t.Context(), c.m, to, []int{1, 2})
		if fmt.Sprint(checkErr) != fmt.Sprint(err) {
			t.Errorf("Check gives %v, and Convert %v", checkErr, err)
		}
	}
}
