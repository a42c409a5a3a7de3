package recipes

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

// poisson is a count whose rate is exp(score). The engine does not know it. It shares the rest with the
// softmax, which likewise has no noise to learn.
type poisson struct{ likelihood.Softmax }

func (poisson) Outputs() int { return 1 }
func (poisson) Classes() int { return 0 }
func (poisson) Terms() int   { return 1 }

func (poisson) Link(buffer *dense.Matrix, scores dense.Matrix) dense.Matrix {
	buffer.Resize(1, scores.Cols)
	for r, score := range scores.Row(0) {
		buffer.Data[r] = math.Exp(score)
	}
	return *buffer
}

// Loss is half the deviance.
func (poisson) Loss(rates, y dense.Matrix, _ []float64) float64 {
	loss := 0.0
	for r, count := range y.Row(0) {
		loss += rates.At(0, r) - count
		if count > 0 {
			loss += count * math.Log(count/rates.At(0, r))
		}
	}
	return loss
}

func (poisson) ConstantScores(y dense.Matrix, weights []float64) []float64 {
	return []float64{math.Log(stat.Mean(y.Row(0), weights))}
}

func (poisson) Gradient(dst *dense.Matrix, rates, y dense.Matrix) {
	dst.Resize(1, y.Cols)
	floats.SubTo(dst.Data, rates.Row(0), y.Row(0))
}

func (poisson) Curvatures(rates dense.Matrix) []float64 { return rates.Clone().Data }

func (p poisson) GaussNewton(roots dense.Matrix, residuals []float64, _ int, rates, y dense.Matrix) {
	p.SketchHessian(roots, rates, 0)
	floats.SubTo(residuals, rates.Row(0), y.Row(0))
	floats.Div(residuals, roots.Row(0))
}

func (poisson) SketchHessian(roots, rates dense.Matrix, _ int) {
	for r, rate := range rates.Row(0) {
		roots.Set(0, r, math.Sqrt(rate))
	}
}

func TestTheTrainersFitALikelihoodThatTheyDoNotKnow(t *testing.T) {
	const rows = 1000
	line := func(x float64) float64 { return 1 + 0.5*x }
	hill := func(x float64) float64 { return 2 * math.Exp(-x*x) }
	for name, logRate := range map[string]func(float64) float64{"linear": line, "hybrid": hill, "mlp": hill, "grbf": hill} {
		rng := rand.New(rand.NewPCG(1, 1))
		p := train.Problem{X: dense.New(2, rows), Y: dense.New(1, rows), Likelihood: poisson{}, Scales: []float64{1, 1}}
		want := make([]float64, rows)
		for r := range rows {
			p.X.Set(0, r, rng.NormFloat64())
			p.X.Set(1, r, rng.NormFloat64())
			want[r] = logRate(p.X.At(0, r))
			p.Y.Data[r] = distuv.Poisson{Lambda: math.Exp(want[r]), Src: rng}.Rand()
		}

		recipe, err := Find(name)
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := recipe.Train(fit.NewJob(t.Context(), p, nil, 0))
		if err != nil {
			t.Fatal(err)
		}
		// The hill's deviation is 0.7. Thirty weights would miss it by about √(30/rows), at rates of 1 or more.
		miss := floats.Distance(outcome.Network.Evaluate(p.X).Data, want, 2) / math.Sqrt(rows)
		if miss > math.Sqrt(30.0/rows) {
			t.Errorf("%s misses the logarithm of the rate by %.3f", name, miss)
		}
	}
}
