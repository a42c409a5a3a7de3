package grow

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/fit/internal/fittest"
)

func TestASparseStartTakesTheInputsThatMatterInAnyWay(t *testing.T) {
	for name, f := range map[string]func(x []float64) float64{
		"straight":    func(x []float64) float64 { return x[3] - x[17] },
		"bent":        func(x []float64) float64 { return x[3]*x[3] + math.Cos(2*x[17]) },
		"interacting": func(x []float64) float64 { return x[3] * x[17] },
	} {
		p := problemOf(fittest.Function(1, 400, 30, 0.3, f))
		floats.AddConst(-stat.Mean(p.Y.Data, nil), p.Y.Data)
		g := &Grower{all: p}
		g.Network = models.NewNetwork(0, 1)
		g.Problem = p.WithFeatures(nil)
		ranked, significant := g.screenIdleInputs()
		active := ranked[:significant]
		// The thresholds let about one idle input through by chance.
		if !slices.Contains(active, 3) || !slices.Contains(active, 17) || len(active) > 4 {
			t.Errorf("%s: the active inputs are %v", name, active)
		}
	}
}
