package validate_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments/validate"
)

// R gives these p-values, with the statistic as Nadeau and Bengio write it. ratio is test rows over training rows.
//
//	d <- c(.021, -.004, .013, .030, .008, .017, -.011, .025, .006, .019)
//	p <- function(ratio) 2 * pt(-abs(mean(d) / sqrt((1/10 + ratio) * var(d))), df = 9)
//	print(c(t.test(d)$p.value, p(10/90), p(20/80)), digits = 17)
func TestThePairedTestAgreesWithR(t *testing.T) {
	differences := []float64{.021, -.004, .013, .030, .008, .017, -.011, .025, .006, .019}
	opposite := floats.ScaleTo(make([]float64, len(differences)), -1, differences)
	byTestShare := map[float64]float64{0: 0.01371978671694474, 0.1: 0.06496887119176153, 0.2: 0.13710423989354525}
	for testShare, want := range byTestShare {
		for _, d := range [][]float64{differences, opposite} {
			got := validate.PairedTTest(d, testShare)
			if math.Abs(got-want) > 1e-12 {
				t.Errorf("with a test share of %v, %v has p = %v, want %v", testShare, d, got, want)
			}
		}
	}
}

// For normal differences with a common correlation the corrected test is exact, so under the null hypothesis its
// p-values are uniform. This checks the correction against the model that it comes from, with no use of its formula.
func TestPValuesAreUniformForEquallyCorrelatedDifferences(t *testing.T) {
	const draws = 20_000
	// The Kolmogorov-Smirnov distance of a uniform sample exceeds this once in a thousand times.
	bound := 1.95 / math.Sqrt(draws)
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{3, 10} {
		for _, correlation := range []float64{0, 0.2, 0.5} {
			p := make([]float64, draws)
			for i := range p {
				p[i] = validate.PairedTTest(correlatedNormals(rng, n, correlation), correlation)
			}
			distance := distanceFromUniform(p)
			if distance > bound {
				t.Errorf("%d differences with correlation %v: the distance is %.4f, above %.4f", n, correlation, distance, bound)
			}
		}
	}
}

// correlatedNormals draws n standard normal values, any two of which have the given correlation.
func correlatedNormals(rng *rand.Rand, n int, correlation float64) []float64 {
	shared := math.Sqrt(correlation) * rng.NormFloat64()
	values := make([]float64, n)
	for i := range values {
		values[i] = shared + math.Sqrt(1-correlation)*rng.NormFloat64()
	}
	return values
}

// distanceFromUniform is the Kolmogorov-Smirnov distance of a sample from the uniform distribution on [0, 1].
func distanceFromUniform(sample []float64) float64 {
	n := float64(len(sample))
	distance := 0.0
	for i, value := range slices.Sorted(slices.Values(sample)) {
		distance = max(distance, value-float64(i)/n, float64(i+1)/n-value)
	}
	return distance
}

// Each table's rows favour neither method, and ten splits resample them. Student's test finds a lead in about a quarter.
func TestOverlappingSplitsRarelyShowALeadThatIsNotThere(t *testing.T) {
	const tables, rows, testRows, splits = 2000, 100, 20, 10
	rng := rand.New(rand.NewPCG(1, 1))
	var corrected, uncorrected float64
	for range tables {
		byRow := correlatedNormals(rng, rows, 0)
		differences := make([]float64, splits)
		for s := range differences {
			for _, r := range rng.Perm(rows)[:testRows] {
				differences[s] += byRow[r] / testRows
			}
		}
		if validate.PairedTTest(differences, float64(testRows)/rows) < validate.Significance {
			corrected++
		}
		if validate.PairedTTest(differences, 0) < validate.Significance {
			uncorrected++
		}
	}
	if corrected < 0.03*tables || corrected > 0.07*tables || uncorrected < 0.15*tables {
		t.Errorf("of %d tables, %v have a false lead with the correction, and %v without", tables, corrected, uncorrected)
	}
}

func TestDifferencesWithoutVarianceProveLittle(t *testing.T) {
	oneRowOf30 := []float64{2.0/30 - 1.0/30, 5.0/30 - 4.0/30, 8.0/30 - 7.0/30}
	for _, differences := range [][]float64{nil, {0.5}, {0, 0, 0}, oneRowOf30} {
		p := validate.PairedTTest(differences, 0.2)
		if !(p > 0.5 && p <= 1) {
			t.Errorf("%v has p = %v", differences, p)
		}
	}
}

func TestEqualIndependentDifferencesGetTheSignTest(t *testing.T) {
	const want = 0.03125 // R's binom.test(6, 6)$p.value
	got := validate.PairedTTest(slices.Repeat([]float64{0.1}, 6), 0)
	if math.Abs(got-want) > 1e-15 {
		t.Errorf("got %v, want %v", got, want)
	}
}

// R gives these with p.adjust(p, "holm").
func TestHolmAgreesWithR(t *testing.T) {
	cases := []struct{ p, want []float64 }{
		{p: []float64{0.04, 0.01, 0.03, 0.6}, want: []float64{0.09, 0.04, 0.09, 0.6}},
		{p: []float64{0.7, 0.6}, want: []float64{1, 1}},
	}
	for _, c := range cases {
		got := validate.Holm(c.p)
		if !floats.EqualApprox(got, c.want, 1e-15) {
			t.Errorf("%v became %v, want %v", c.p, got, c.want)
		}
	}
}
