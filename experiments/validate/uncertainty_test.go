package validate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"basislab/experiments/validate"
	"basislab/models/dense"
)

// Errors have a deviation of 1. Taken row by row, the groups' range would hold it about half of the time.
func TestTheRangeHoldsTheTrueErrorNineTimesInTen(t *testing.T) {
	const trials, groupCount, size = 1000, 30, 10
	var groups []int
	for r := range groupCount * size {
		groups = append(groups, r/size)
	}
	schemes := map[float64]validate.Scheme{0: {}, 0.8: {Kind: validate.ByGroups, Groups: groups}}
	for share, scheme := range schemes {
		rng := rand.New(rand.NewPCG(1, 1))
		held := 0.0
		for range trials {
			var squares []float64
			for range groupCount {
				shared := math.Sqrt(share) * rng.NormFloat64()
				for range size {
					squares = append(squares, math.Pow(shared+math.Sqrt(1-share)*rng.NormFloat64(), 2))
				}
			}
			low, high := scheme.MeanOver(dense.Indices(len(squares)), squares).RootRange()
			if low <= 1 && 1 <= high {
				held += 1.0 / trials
			}
		}
		if held < 0.85 || held > 0.95 {
			t.Errorf("with %v of the variance shared, the range holds %.3f", share, held)
		}
	}
}

// R's prop.test(30, 200, conf.level = 0.9, correct = FALSE) gives 0.1132 to 0.1962, and for 0 of 200 up to 0.0133.
func TestTheRangeOfAShareIsWilsons(t *testing.T) {
	for wrong, want := range map[int][2]float64{30: {0.1132, 0.1962}, 0: {0, 0.0133}} {
		values := make([]float64, 200)
		for r := range wrong {
			values[r] = 1
		}
		low, high := validate.Scheme{}.MeanOver(dense.Indices(len(values)), values).ShareRange()
		const studentsExtra = 0.0005
		if math.Abs(low-want[0]) > studentsExtra || math.Abs(high-want[1]) > studentsExtra {
			t.Errorf("%d wrong give %v to %v", wrong, low, high)
		}
	}
}
