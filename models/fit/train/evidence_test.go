package train

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

// exactLogEvidence is that of a linear model, found from the rows' side with no Hessian:
// y is normal, with the covariance XᵀX/α + 1/α_bias + I/β.
func exactLogEvidence(t *testing.T, p Problem, weightPrecision, biasPrecision, noisePrecision float64) float64 {
	covariance := mat.NewSymDense(p.Rows(), nil)
	for a := range p.Rows() {
		for b := range a + 1 {
			covariance.SetSym(a, b, floats.Dot(p.X.Col(a), p.X.Col(b))/weightPrecision+1/biasPrecision)
		}
		covariance.SetSym(a, a, covariance.At(a, a)+1/noisePrecision)
	}
	law, ok := distmv.NewNormal(make([]float64, p.Rows()), covariance, nil)
	if !ok {
		t.Fatal("the covariance is singular")
	}
	return law.LogProb(p.Y.Data)
}

// maximise searches, with no derivatives, from a start.
func maximise(t *testing.T, f func(x []float64) float64, start ...float64) (at []float64, value float64) {
	problem := optimize.Problem{Func: func(x []float64) float64 { return -f(x) }}
	result, err := optimize.Minimize(problem, start, nil, &optimize.NelderMead{})
	if err != nil {
		t.Fatal(err)
	}
	return result.X, -result.F
}

// Laplace's approximation is exact for a linear model. The trainer's takes the best scale for
// all the variances together, and drops a constant that depends only on the number of rows.
func TestTheEvidenceOfALinearModelIsExact(t *testing.T) {
	p := regression(30, 4, 0.3)
	n := float64(p.Rows())
	constant := -n / 2 * (math.Log(4*math.Pi/n) + 1)
	for _, ridge := range []float64{0.01, 1, 50} {
		trainer := NewOutputTrainer(p)
		trainer.Prior.Role[unit.OutputWeight] = ridge
		mustTrain(t, trainer, Schedule{Rounds: 1, Steps: 10, FixedPrior: true})

		_, want := maximise(t, func(logScale []float64) float64 {
			scale := math.Exp(logScale[0])
			return exactLogEvidence(t, p, ridge*scale, startingPrecisions[unit.OutputBias]*scale, scale)
		}, 0)
		if math.Abs(trainer.LogEvidence+constant-want) > 1e-6 {
			t.Errorf("ridge %v: the log evidence is %v, want %v", ridge, trainer.LogEvidence+constant, want)
		}
	}
}

func TestTheEvidenceOfALogisticModelIsNearItsIntegral(t *testing.T) {
	const rows = 300
	rng := seeded(1)
	p := Problem{X: normals(rng, 1, rows), Y: dense.New(2, rows), Likelihood: likelihood.Softmax(2)}
	signs := make([]float64, rows)
	for r, x := range p.X.Data {
		class := 0
		if rng.Float64() < 1/(1+math.Exp(-x-0.5)) {
			class = 1
		}
		p.Y.Set(class, r, 1)
		signs[r] = float64(2*class - 1)
	}
	trainer := NewOutputTrainer(p)
	mustTrain(t, trainer, Schedule{Rounds: 3, Steps: 10, FixedPrior: true})

	// The posterior's deviations are about 0.15, so this grid is both fine and wide.
	const step = 0.05
	grid := floats.Span(make([]float64, 81), -1, 3)
	weightPrior := distuv.Normal{Sigma: 1 / math.Sqrt(trainer.Prior.Role[unit.OutputWeight])}
	biasPrior := distuv.Normal{Sigma: 1 / math.Sqrt(trainer.Prior.Role[unit.OutputBias])}
	var logCells []float64
	for _, weight := range grid {
		for _, bias := range grid {
			logCell := weightPrior.LogProb(weight) + biasPrior.LogProb(bias) + 2*math.Log(step)
			for r, x := range p.X.Data {
				logCell -= math.Log1p(math.Exp(-signs[r] * (weight*x + bias)))
			}
			logCells = append(logCells, logCell)
		}
	}
	// Laplace's error is of the order of 1/rows.
	want := floats.LogSumExp(logCells)
	if math.Abs(trainer.LogEvidence-want) > 5.0/rows {
		t.Errorf("the log evidence is %v, and the integral %v", trainer.LogEvidence, want)
	}
}

func TestMacKaysUpdateEndsAtTheGreatestEvidence(t *testing.T) {
	p := regression(40, 6, 0.3)
	trainer := NewOutputTrainer(p)
	mustTrain(t, trainer, Schedule{Rounds: 50, Steps: 4})

	best, _ := maximise(t, func(logs []float64) float64 {
		weightPrecision := math.Exp(logs[0])
		imaginedWeight := distuv.Normal{Sigma: 1 / math.Sqrt(weightPrecision)}
		evidence := exactLogEvidence(t, p, weightPrecision, startingPrecisions[unit.OutputBias], math.Exp(logs[1]))
		return evidence + imaginedWeight.LogProb(1/math.Sqrt(startingPrecisions[unit.OutputWeight]))
	}, 0, 0)
	got := []float64{math.Log(trainer.Prior.Role[unit.OutputWeight]), math.Log(trainer.Prior.NoisePrecision)}
	if !floats.EqualApprox(got, best, 1e-4) {
		t.Errorf("ln α and ln β are %v, and a direct search finds %v", got, best)
	}
}

// determinedShares returns the diagonal of (JᵀJ + Λ)⁻¹·JᵀJ, from central differences and a plain inverse.
func determinedShares(t *testing.T, n models.Network, p Problem, penalties []float64) []float64 {
	probe := n.Clone()
	jacobian := mat.NewDense(p.Rows(), n.Size(), nil)
	fd.Jacobian(jacobian, func(scores, params []float64) {
		probe.SetParams(params)
		copy(scores, probe.Evaluate(p.X).Data)
	}, n.Params(), &fd.JacobianSettings{Formula: fd.Central})

	var gram, hessian, shares mat.Dense
	gram.Mul(jacobian.T(), jacobian)
	hessian.Add(&gram, mat.NewDiagDense(len(penalties), penalties))
	if err := shares.Solve(&hessian, &gram); err != nil {
		t.Fatal(err)
	}
	diagonal := make([]float64, n.Size())
	for i := range diagonal {
		diagonal[i] = shares.At(i, i)
	}
	return diagonal
}

func TestEachInputsPrecisionBecomesItsFreedomOverItsSquares(t *testing.T) {
	p := regression(200, 2, 0.2)
	n := models.NewNetwork(2, 1, RandomSigmoids(p.X, 1, seeded(1)))
	n.Weights.Data[0] = 1
	trainer := &Trainer{Network: n, Prior: NewPrior(2), Problem: p}
	mustTrain(t, trainer, Schedule{Rounds: 30, Steps: 10, FixedPrior: true})
	shares := determinedShares(t, n, p, trainer.Prior.Penalties(n))

	mustTrain(t, trainer, Schedule{Rounds: 1, Steps: 1})
	if !scalar.EqualWithinRel(trainer.DegreesOfFreedom, floats.Sum(shares), 1e-4) {
		t.Errorf("γ is %v, want %v", trainer.DegreesOfFreedom, floats.Sum(shares))
	}
	// The first parameters are the sigmoid's weights, one for each input.
	for j, weight := range n.Params()[:2] {
		got := []float64{trainer.InputDegreesOfFreedom[j], trainer.Prior.Input[j]}
		want := []float64{shares[j], shares[j] / (weight * weight)}
		if !floats.EqualApprox(got, want, 1e-4) {
			t.Errorf("input %d has γ and α of %v, want %v", j, got, want)
		}
	}
}
