package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

// wave is sin(2·x₀) with noise. Any other features are idle.
func wave(seed uint64, rows, features int, height, noise float64) train.Problem {
	rng := rand.New(rand.NewPCG(seed, 1))
	p := train.Problem{X: dense.New(features, rows), Y: dense.New(1, rows), Likelihood: likelihood.Gaussian{}}
	for i := range p.X.Data {
		p.X.Data[i] = 3.4*rng.Float64() - 1.7
	}
	for r := range rows {
		p.Y.Data[r] = height*math.Sin(2*p.X.At(0, r)) + noise*rng.NormFloat64()
	}
	return p
}

func TestTheProcessIsTheTextbooksPosteriorMean(t *testing.T) {
	p := wave(1, 37, 2, 1, 0.1)
	k := Kernel{Shape: Rough, Metric: []float64{1.5, 0.4}, Ridge: 0.05}
	covariances := func(a, b dense.Matrix) *mat.Dense {
		c := mat.NewDense(a.Cols, b.Cols, nil)
		c.Apply(func(i, j int, _ float64) float64 {
			r := math.Hypot(1.5*(a.At(0, i)-b.At(0, j)), 0.4*(a.At(1, i)-b.At(1, j)))
			return math.Exp(-r*r/2) + Rough.Half*math.Exp(-4*r*r/2) + Rough.Quarter*math.Exp(-16*r*r/2)
		}, c)
		return c
	}
	system := covariances(p.X, p.X)
	mean := stat.Mean(p.Y.Data, nil)
	centred := mat.NewVecDense(p.Rows(), nil)
	for r, y := range p.Y.Data {
		system.Set(r, r, system.At(r, r)+k.Ridge)
		centred.SetVec(r, y-mean)
	}
	var weights, want mat.VecDense
	if err := weights.SolveVec(system, centred); err != nil {
		t.Fatal(err)
	}
	fresh := wave(2, 53, 2, 1, 0).X
	want.MulVec(covariances(fresh, p.X), &weights)
	floats.AddConst(mean, want.RawVector().Data)

	got := k.Fit(p).Evaluate(fresh).Data
	if !floats.EqualApprox(got, want.RawVector().Data, 1e-9) {
		t.Errorf("got %v, want %v", got[:3], want.RawVector().Data[:3])
	}
}

func TestTheEvidencesGradientIsItsSlope(t *testing.T) {
	for _, shape := range []Shape{Smooth, Rough} {
		p := wave(1, 30, 3, 1, 0.1)
		p.Weights = floats.Span(make([]float64, p.Rows()), 0.5, 2)
		search := Search{Start: Kernel{Shape: shape, Metric: []float64{1, 0.5, 0.2}, Ridge: 0.1}, Pull: 3, LeastRidge: 0.01}
		e := newEvidence(search, p)
		logs := []float64{0.3, -0.2, 0.1, -0.5}
		got := make([]float64, len(logs))
		e.loss(got, logs)
		loss := func(at []float64) float64 { return e.loss(make([]float64, len(at)), at) }
		want := fd.Gradient(nil, loss, logs, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(got, want, 1e-5) {
			t.Errorf("%v: got %v, want %v", shape, got, want)
		}
	}
}

func TestTheSearchFindsTheNoiseAndTheIdleFeature(t *testing.T) {
	const noise = 0.1
	search := Search{Start: Kernel{Metric: []float64{1, 1}, Ridge: 0.5}, Steps: 40, LeastRidge: 1e-8}
	learned, err := search.Learn(t.Context(), wave(1, 200, 2, 1, noise))
	if err != nil {
		t.Fatal(err)
	}
	found := math.Sqrt(learned.Ridge * learned.Signal)
	if math.Abs(found/noise-1) > 0.2 || learned.Metric[1] > learned.Metric[0]/10 {
		t.Errorf("the noise is %v, and the metric %v", found, learned.Metric)
	}
}

func TestAHandfulOfRowsIsACurveOnlyIfItIsClean(t *testing.T) {
	const tables = 50
	countCurves := func(height, noise float64) (count int) {
		for seed := range uint64(tables) {
			if _, ok := CleanCurve(t.Context(), wave(seed, 10, 1, height, noise)); ok {
				count++
			}
		}
		return count
	}
	ofWaves := countCurves(1, 0.03)
	ofNoise := countCurves(0, 1)
	if ofWaves < tables*9/10 || ofNoise > tables/5 {
		t.Errorf("of %d each, it finds a curve in %d waves and in %d tables of noise", tables, ofWaves, ofNoise)
	}
}
