package experiments_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
)

// The p-values are from SciPy's and R's t distributions, with the statistic as Nadeau and Bengio write it:
// mean / sqrt((1/n + test rows / training rows) * variance).
func TestThePairedTestAgreesWithSciPyAndR(t *testing.T) {
	differences := []float64{.021, -.004, .013, .030, .008, .017, -.011, .025, .006, .019}
	for testShare, want := range map[float64]float64{0: 0.01371978671694474, 0.1: 0.06496887119176153, 0.2: 0.13710423989354525} {
		for _, sign := range []float64{1, -1} {
			got := experiments.PairedTTest(floats.ScaleTo(make([]float64, 10), sign, differences), testShare)
			if math.Abs(got-want) > 1e-12 {
				t.Errorf("with a test share of %v and sign %v, p is %v, want %v", testShare, sign, got, want)
			}
		}
	}
}

func TestHolmAgreesWithR(t *testing.T) {
	want := []float64{0.09, 0.04, 0.09, 0.6} // p.adjust(c(0.04, 0.01, 0.03, 0.6), "holm")
	if got := experiments.Holm([]float64{0.04, 0.01, 0.03, 0.6}); !floats.EqualApprox(got, want, 1e-15) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDifferencesWithoutVarianceProveLittle(t *testing.T) {
	oneRowOf30 := []float64{2.0/30 - 1.0/30, 5.0/30 - 4.0/30, 8.0/30 - 7.0/30}
	for _, differences := range [][]float64{nil, {0.5}, {0, 0, 0}, oneRowOf30} {
		if p := experiments.PairedTTest(differences, 0.2); !(p > 0.5 && p <= 1) {
			t.Errorf("%v has p = %v", differences, p)
		}
	}
}

// Each table's rows favour neither method, and ten splits resample them. Student's test would find a lead in about a quarter.
func TestOverlappingSplitsRarelyShowALeadThatIsNotThere(t *testing.T) {
	const tables, rows, tested, splits = 2000, 100, 20, 10
	rng := rand.New(rand.NewPCG(1, 1))
	found := map[float64]int{0: 0, float64(tested) / rows: 0}
	for range tables {
		byRow := make([]float64, rows)
		for r := range byRow {
			byRow[r] = rng.NormFloat64()
		}
		differences := make([]float64, splits)
		for s := range differences {
			for _, r := range rng.Perm(rows)[:tested] {
				differences[s] += byRow[r] / tested
			}
		}
		for correlation := range found {
			if experiments.PairedTTest(differences, correlation) < experiments.Significance {
				found[correlation]++
			}
		}
	}
	if found[0.2] < 0.03*tables || found[0.2] > 0.07*tables || found[0] < 0.15*tables {
		t.Errorf("of %d tables, by the correlation allowed for, these have a false lead: %v", tables, found)
	}
}
