package grow

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

func problemOf(task fit.Task) train.Problem {
	return train.Problem{X: task.Raw, Y: dense.FromRows(task.Y), Likelihood: likelihood.Gaussian{}}
}

// leastLossByQR returns the least of ½Σ weight·(target − w·values − w₀)² + ½·ridge·(|w|² + w₀²).
func leastLossByQR(t *testing.T, values dense.Matrix, targets, weights []float64, ridge float64) float64 {
	rows, size := values.Cols, values.Rows+1
	design := mat.NewDense(rows+size, size, nil)
	y := mat.NewVecDense(rows+size, nil)
	for r, weight := range weights {
		design.SetRow(r, dense.Scaled(math.Sqrt(weight), append(values.Col(r), 1)))
		y.SetVec(r, math.Sqrt(weight)*targets[r])
	}
	for k := range size {
		design.Set(rows+k, k, math.Sqrt(ridge))
	}
	var solution, residuals mat.VecDense
	if err := solution.SolveVec(design, y); err != nil {
		t.Fatal(err)
	}
	residuals.MulVec(design, &solution)
	residuals.SubVec(&residuals, y)
	return mat.Dot(&residuals, &residuals) / 2
}

// checkGains compares each candidate's gain with two weighted regressions of the targets, one with it and one without.
func checkGains(t *testing.T, n models.Network, p train.Problem, targets, weights []float64) {
	const ridge = 0.2
	r := residualsOf(n, p)
	candidates := train.RandomSigmoids(p.X, 6, rand.New(rand.NewPCG(2, 2))).Values(p.X)
	without := leastLossByQR(t, r.unitValues, targets, weights, ridge)
	for k, gain := range r.gains(candidates.Clone(), r.unitValues, ridge) {
		with := leastLossByQR(t, r.unitValues.Above(candidates.RowRange(k, k+1)), targets, weights, ridge)
		if !scalar.EqualWithinRel(gain, without-with, 1e-5) {
			t.Errorf("candidate %d has the gain %v, and a refit gains %v", k, gain, without-with)
		}
	}
}

func TestAGainIsThatOfARefitWithTheCandidate(t *testing.T) {
	p := problemOf(fittest.Function(1, 120, 2, 0.1, fittest.StepAndBump))
	n := models.NewNetwork(2, 1, train.RandomSigmoids(p.X, 3, rand.New(rand.NewPCG(1, 1))))
	copy(n.Weights.Data, []float64{0.5, -1, 0.8})
	scores := n.Evaluate(p.X).Data
	weights := make([]float64, p.Rows())
	targets := floats.SubTo(make([]float64, p.Rows()), p.Y.Data, scores)

	t.Run("least squares", func(t *testing.T) {
		floats.AddConst(1, weights)
		checkGains(t, n, p, targets, weights)
	})
	t.Run("weighted least squares", func(t *testing.T) {
		weighted := p
		weighted.Weights = floats.Span(weights, 0.5, 3)
		checkGains(t, n, weighted, targets, weights)
	})
	t.Run("a step of iteratively reweighted least squares", func(t *testing.T) {
		classes := train.Problem{X: p.X, Y: dense.New(2, p.Rows()), Likelihood: likelihood.Softmax(2)}
		for r, y := range p.Y.Data {
			class := 0
			if y > 1 {
				class = 1
			}
			classes.Y.Set(class, r, 1)
			probability := 1 / (1 + math.Exp(-scores[r]))
			weights[r] = probability * (1 - probability)
			targets[r] = (float64(class) - probability) / weights[r]
		}
		checkGains(t, n, classes, targets, weights)
	})
}
