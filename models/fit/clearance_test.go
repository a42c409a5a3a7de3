package fit_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/internal/fittest"
	"basislab/models/unit"
)

// gaussiansOnRows is a recipe that puts a Gaussian on each of the first rows.
func gaussiansOnRows(job *fit.Job) (*fit.Outcome, error) {
	const units = 30
	p := job.Problem
	metrics := dense.New(units, p.Features())
	floats.AddConst(0.3, metrics.Data)
	gaussians := unit.NewBlock(unit.Gaussian, units, p.Features(), metrics, p.X.ColRange(0, units).Transposed())
	n := models.NewNetwork(p.Features(), p.Outputs(), gaussians)
	for k := range n.Weights.Data {
		n.Weights.Data[k] = math.Cos(float64(k))
	}
	return &fit.Outcome{Network: n}, nil
}

func TestAMovedCentreIsMadeUpFor(t *testing.T) {
	task := fittest.Ragged(2, 10, 200, 2)
	before := fittest.MustFit(t, &fit.Recipe{Train: gaussiansOnRows}, task, nil).Model
	after := fittest.MustFit(t, &fit.Recipe{Train: gaussiansOnRows, ClearsRows: true}, task, nil).Model
	least := fittest.LeastClearance(after, task.Raw)
	if !before.HoldsRows || after.HoldsRows || least < 0.2 {
		t.Fatalf("holds_rows goes from %v to %v, and the least clearance is %v", before.HoldsRows, after.HoldsRows, least)
	}

	onlyMoved := after.Network.Clone()
	onlyMoved.Weights, onlyMoved.Bias = before.Network.Weights, before.Network.Bias
	x := before.Features(task.Raw)
	change := func(n models.Network) float64 {
		return floats.Distance(n.Evaluate(x).Data, before.Network.Evaluate(x).Data, 2)
	}
	if change(after.Network) > change(onlyMoved)/2 {
		t.Errorf("the scores changed by %v, and by %v with the old output weights", change(after.Network), change(onlyMoved))
	}
}
