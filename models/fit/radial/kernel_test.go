package radial

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

func TestALeftOutPredictionIsThatOfARefit(t *testing.T) {
	all := sitesOf(train.Problem{
		X:          dense.FromRows([]float64{-1, 0, 0, 0.7, 2}),
		Y:          dense.FromRows([]float64{1, -2, -1, 0.5, 1.5}),
		Likelihood: likelihood.Gaussian{},
	})
	solve := func(s sites) train.RidgeFit {
		units := s.units(unit.EqualGaussian, 1.2)
		return s.solve(units, units.Values(s.x), 0.1)
	}
	const leftOutSite, leftOutRow = 2, 3
	kept := []int{0, 1, 3}
	refit := solve(sites{
		x:      all.x.PickCols(kept),
		y:      all.y.PickCols(kept),
		means:  all.means,
		counts: dense.Pick(all.counts, kept),
		trend:  dense.New(0, len(kept)),
	})
	got := solve(all).LeftOut.Data[leftOutRow]
	want := floats.Dot(refit.Weights.Data, refit.Units[0].Values(all.x).Col(leftOutSite))
	if math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
