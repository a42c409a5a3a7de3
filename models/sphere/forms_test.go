package sphere

import (
	"math"
	"strings"
	"testing"
)

func TestAToleranceOutOfRangeIsRefused(t *testing.T) {
	for _, tolerance := range []float64{-1, 1e-11, 0.6, math.NaN()} {
		_, err := Conversion{To: "multiscale", Tolerance: tolerance}.Form()
		if err == nil || !strings.Contains(err.Error(), "the tolerance must be from 1e-10 to 0.5") {
			t.Errorf("%v gives %v", tolerance, err)
		}
	}
}
