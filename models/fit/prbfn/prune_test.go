package prbfn

import (
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

// The loss of output weights alone is quadratic, so there a saliency is exact.
func TestASaliencyIsTheRiseInLossAfterTrainingWithoutTheWeight(t *testing.T) {
	task := oneStep()
	p := train.Problem{X: task.Raw, Y: dense.FromRows(task.Y), Likelihood: likelihood.Gaussian{}}
	trained := func(features []int) (b *builder, penalisedLoss float64) {
		b = newBuilder(fit.NewJob(t.Context(), p, nil, 0), variant{})
		b.problem = p.WithFeatures(features)
		b.prior = train.NewPrior(0)
		b.network = train.OutputLayer(dense.New(1, len(features)), []float64{0})
		solver := b.solverAt(b.network)
		solver.Tolerance = 1e-15
		if _, err := solver.Run(t.Context(), 20); err != nil {
			t.Fatal(err)
		}
		b.network.SetParams(solver.Params)
		penalisedLoss = solver.Cost()
		for i, weight := range solver.Params {
			penalisedLoss += solver.Penalty[i] * weight * weight / 2
		}
		return b, penalisedLoss
	}

	b, loss := trained([]int{0, 1, 2})
	saliencies, err := b.saliencies()
	if err != nil {
		t.Fatal(err)
	}
	for feature, others := range [][]int{{1, 2}, {0, 2}, {0, 1}} {
		_, lossWithout := trained(others)
		if !scalar.EqualWithinRel(saliencies[feature], lossWithout-loss, 1e-6) {
			t.Errorf("weight %d has the saliency %v, and the loss rises by %v", feature, saliencies[feature], lossWithout-loss)
		}
	}
}
