package optim_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/optim"
)

func rosenbrock() optim.LBFGS {
	return optim.LBFGS{Scale: []float64{0.5, 2}, Steps: 200, CostGradient: func(gradient, p []float64) float64 {
		bend := p[1] - p[0]*p[0]
		gradient[0] = -400*bend*p[0] - 2*(1-p[0])
		gradient[1] = 200 * bend
		return 100*bend*bend + (1-p[0])*(1-p[0])
	}}
}

func TestLBFGSFindsTheMinimum(t *testing.T) {
	params := []float64{-1.2, 1}
	if err := rosenbrock().Run(t.Context(), params); err != nil || !floats.EqualApprox(params, []float64{1, 1}, 1e-6) {
		t.Errorf("ended at %v: %v", params, err)
	}
}

func TestLBFGSEndsWhereContinueSaysSo(t *testing.T) {
	var seen [][]float64
	search := rosenbrock()
	search.Continue = func(step int, params []float64) bool {
		seen = append(seen, slices.Clone(params))
		return step < 3
	}
	params := []float64{-1.2, 1}
	if err := search.Run(t.Context(), params); err != nil || len(seen) != 3 || !slices.Equal(params, seen[2]) {
		t.Errorf("ended at %v after %v: %v", params, seen, err)
	}
}

func TestCancelStopsLBFGS(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	params := []float64{-1.2, 1}
	if err := rosenbrock().Run(ctx, params); !errors.Is(err, context.Canceled) || params[0] > 0 {
		t.Errorf("it went on to %v: %v", params, err)
	}
}
