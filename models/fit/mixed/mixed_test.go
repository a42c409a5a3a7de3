package mixed

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

// Each covariance is set beside its matrix, written out from the definition. The rows are out of order, and some share a moment.
func TestCovariancesAreTheirMatrices(t *testing.T) {
	labels := []int{2, 0, 1, 2, 3, 0, 2}
	s := shape{share: 0.7, persistence: 0.8}
	cases := map[string]struct {
		dependence  Dependence
		correlation func(a, b int) float64
	}{
		"groups": {Dependence{Groups: labels}, func(a, b int) float64 { return math.Pow(0, math.Abs(float64(a-b))) }},
		"time": {
			Dependence{Times: []float64{25, 1, 7, 25, 90, 1, 25}},
			func(a, b int) float64 { return math.Pow(s.persistence, math.Abs(float64(a-b))) },
		},
	}
	n := len(labels)
	for name, c := range cases {
		v := mat.NewDense(n, n, nil)
		v.Apply(func(i, j int, _ float64) float64 {
			if i == j {
				return 1
			}
			return s.share * c.correlation(labels[i], labels[j])
		}, v)
		covariance := c.dependence.covariance(c.dependence.sets(), s)

		whitened := dense.Identity(n) // each row becomes a column of W
		logDet := covariance.whiten(whitened)
		w := mat.NewDense(n, n, whitened.Data)
		var product mat.Dense
		product.Product(w.T(), v, w)
		if !floats.EqualApprox(product.RawMatrix().Data, dense.Identity(n).Data, 1e-12) {
			t.Errorf("%s: whitened errors have the covariance\n%v", name, mat.Formatted(&product))
		}
		if math.Abs(logDet-math.Log(mat.Det(v))) > 1e-12 {
			t.Errorf("%s: ln det is %v, want %v", name, logDet, math.Log(mat.Det(v)))
		}
		for j, unit := range dense.Identity(n).RowSlices() {
			if !floats.EqualApprox(covariance.times(unit), v.RawRowView(j), 1e-12) {
				t.Errorf("%s: column %d is %v, want %v", name, j, covariance.times(unit), v.RawRowView(j))
			}
		}
	}
}

const subjects, visits = 60, 5

// visitsOf returns a feature that varies between visits, and a target of its sine, each subject's intercept, and noise of 0.5.
func visitsOf(seed uint64, between float64) (x, y dense.Matrix, groups []int, intercepts []float64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	x = dense.New(1, subjects*visits)
	y = dense.New(1, subjects*visits)
	for subject := range subjects {
		intercepts = append(intercepts, between*rng.NormFloat64())
		groups = append(groups, slices.Repeat([]int{subject}, visits)...)
	}
	for r, subject := range groups {
		x.Data[r] = rng.NormFloat64()
		y.Data[r] = math.Sin(2*x.Data[r]) + intercepts[subject] + 0.5*rng.NormFloat64()
	}
	return x, y, groups, intercepts
}

func TestTheSharedVarianceIsThatOfTheInterceptsAndTheCurveIsFoundBeneathThem(t *testing.T) {
	for seed := range uint64(5) {
		x, y, groups, intercepts := visitsOf(seed, 2)
		e := Fit(x, y, Dependence{Groups: groups})
		ratio := e.SharedVariance / stat.Variance(intercepts, nil)
		if ratio < 0.85 || ratio > 1.15 {
			t.Errorf("seed %d: the shared variance is %.2f of the intercepts'", seed, ratio)
		}
		misses := make([]float64, x.Cols)
		for r, v := range x.Data {
			misses[r] = e.Fitted.Data[r] - math.Sin(2*v)
		}
		// Ten degrees of freedom at a noise of 0.5 miss by 0.1. With the intercepts as noise they would miss by 0.4.
		if stat.StdDev(misses, nil) > 0.2 {
			t.Errorf("seed %d: the curve is missed by %.2f", seed, stat.StdDev(misses, nil))
		}
	}
}

func TestIndependentRowsShareNothing(t *testing.T) {
	const seeds = 20
	believed := 0
	for seed := range uint64(seeds) {
		x, y, groups, _ := visitsOf(seed, 0)
		for _, d := range []Dependence{{Groups: groups}, {Times: x.Data}} {
			if Fit(x, y, d).IsShared() {
				believed++
			}
		}
	}
	if believed > 2*seeds/10 {
		t.Errorf("shared errors were believed in %d of %d fits", believed, 2*seeds)
	}
}

// The best linear unbiased prediction is the group's mean times n·σb²/(n·σb² + σ²).
func TestOffsetsAreTheGroupsMeansShrunk(t *testing.T) {
	x, y, groups, _ := visitsOf(1, 0.3)
	scores := dense.New(1, x.Cols)
	for r, v := range x.Data {
		scores.Data[r] = math.Sin(2 * v)
	}
	p := train.Problem{Y: y, Likelihood: likelihood.Gaussian{}, Sampling: train.Sampling{Groups: groups}}
	offsets := FitOffsets(p, scores)

	residuals := floats.SubTo(make([]float64, x.Cols), y.Data, scores.Data)
	var between, within float64
	var means []float64
	for own := range slices.Chunk(residuals, visits) {
		mean, variance := stat.MeanVariance(own, nil)
		means = append(means, mean)
		between += mean * mean / subjects
		within += variance / subjects
	}
	want := dense.Scaled(1-within/visits/between, means)
	if !floats.EqualApprox(offsets.Values.Data, want, 1e-4) {
		t.Errorf("the offsets are %v, want %v", offsets.Values.Data, want)
	}
}

func TestASampleOfManyRowsIsBoundedAndHasNeighbours(t *testing.T) {
	const rows = 50_000
	for _, size := range []int{4, 5000} {
		groups := make([]int, rows)
		for r := range groups {
			groups[r] = r % (rows / size)
		}
		d := Dependence{Groups: groups}
		sample := d.Sample()
		sets := d.Pick(sample).sets()
		if len(sample) != sampleRows || len(sets) < 10 || len(sets[0]) < 4 {
			t.Errorf("groups of %d give %d rows in %d groups", size, len(sample), len(sets))
		}
	}
}
