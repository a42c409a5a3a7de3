package train

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/likelihood"
)

// refitUnder returns a function that fits a network which is linear in its weights.
func refitUnder(t *testing.T, prior Prior) func(Problem) models.Network {
	return func(p Problem) models.Network {
		n := OutputLayer(dense.New(1, p.Features()), []float64{0})
		if err := Refine(t.Context(), n, p, prior, 30); err != nil {
			t.Fatal(err)
		}
		return n
	}
}

// For a network that is linear in its weights, the estimate is exact.
func TestLeftOutResidualsAreThoseOfRefits(t *testing.T) {
	prior := NewPrior(0)
	prior.NoisePrecision = 2 * maxFloat32Precision
	refit := refitUnder(t, prior)
	for name, p := range samplings(regression(36, 6, 0.5)) {
		t.Run(name, func(t *testing.T) {
			residuals, err := EstimateResiduals(t.Context(), refit(p), p, prior, nil)
			if err != nil || len(residuals) != p.Rows() {
				t.Fatalf("got %d residuals, and %v", len(residuals), err)
			}
			for r, residual := range residuals {
				want := refit(without(p, r)).Evaluate(p.X).Data[r]
				if math.Abs(residual.Score-want) > 1e-4 || math.Abs(residual.Size-math.Abs(want-p.Y.Data[r])) > 1e-4 {
					t.Errorf("row %d has %+v, and a refit without it gives %v", r, residual, want)
				}
			}
		})
	}
}

// Under a link it is one Newton step, which goes most of the way from the fitted score to the refit's.
func TestLeftOutScoresUnderALinkAreNearThoseOfRefits(t *testing.T) {
	prior := NewPrior(0)
	refit := refitUnder(t, prior)
	for _, l := range []likelihood.Likelihood{likelihood.Poisson, likelihood.Binomial} {
		for name, p := range samplings(softLabels(l, 90, 5)) {
			residuals, err := EstimateResiduals(t.Context(), refit(p), p, prior, nil)
			if err != nil {
				t.Fatal(err)
			}
			want := make([]float64, p.Rows())
			for r := range want {
				want[r] = refit(without(p, r)).Evaluate(p.X).Data[r]
			}
			left := floats.Distance(ScoresOf(residuals).Data, want, 2) / floats.Distance(refit(p).Evaluate(p.X).Data, want, 2)
			if left > 0.3 {
				t.Errorf("%v, %s: %.2f of the way is left", l, name, left)
			}
		}
	}
}

func TestAResidualKnowsItsRowThroughSamplesOfSamples(t *testing.T) {
	p := regression(10, 2, 0.1).WithRows([]int{9, 7, 5, 3}).WithRows([]int{2, 0})
	residuals := p.Residuals([]float64{0, 0})
	if residuals[0].Row != 5 || residuals[1].Row != 9 {
		t.Errorf("the residuals are %+v", residuals)
	}
}

func TestTheMeanLeverageServesOnlyManyIndependentRows(t *testing.T) {
	n := OutputLayer(dense.New(1, 2), []float64{0})
	many := regression(60, 2, 0.1)
	residuals := MeanLeverageResiduals(n, many, nil)
	want := math.Abs(many.Y.Data[0]) / (1 - 3.0/60)
	if len(residuals) != 60 || math.Abs(residuals[0].Size-want) > 1e-12 {
		t.Errorf("the residuals are %v, and the first should be %v", residuals, want)
	}
	for name, p := range map[string]Problem{
		"few rows": regression(59, 2, 0.1),
		"groups":   inGroups(many, 5),
		"classes":  softLabels(likelihood.Softmax(2), 60, 2),
	} {
		if MeanLeverageResiduals(n, p, nil) != nil {
			t.Errorf("it served %s", name)
		}
	}
}
