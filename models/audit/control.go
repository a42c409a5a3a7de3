package audit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/match"
	"basislab/models/unit"
)

// A control of so many units on so many rows gives each share of its verdicts to within about three points.
const controlUnits, controlRows = 256, 2048

// control audits units of the layer's own kinds that have had no training, on the layer's own inputs.
func (l *layerAudit) control(ctx context.Context) (*Summary, error) {
	rng := newRand()
	units := match.Units{List: dense.Pick(l.units.List, dense.Spaced(len(l.units.List), controlUnits))}
	units.Gate = l.untrained(rng, len(units.List))
	if l.units.Up != nil {
		units.Up = new(l.untrained(rng, len(units.List)))
	}
	for k := range units.List {
		units.List[k].Norm = l.radius() * floats.Norm(units.Gate.Weights.Row(k), 2)
		units.List[k].Theta = units.Gate.Thresholds[k]
	}
	// The first rows are a random sample, of half the table at most.
	x := l.features.ColRange(0, min(l.features.Cols, controlRows))
	measurements := make([]measurement, len(units.List))
	if err := units.Scan(ctx, x, func(k int, rows match.Rows) { measurements[k] = measure(rows) }); err != nil {
		return nil, err
	}
	return new(summarise(judge(measurements, slices.Repeat([]float64{1}, len(measurements))))), nil
}

// untrained draws weights and thresholds as PyTorch starts a Linear layer: uniform within ±1/√d, for d inputs.
func (l *layerAudit) untrained(rng *rand.Rand, units int) unit.Projections {
	inputs := l.features.Rows
	bound := 1 / math.Sqrt(float64(inputs))
	draw := func(values []float64, bound float64) {
		for i := range values {
			values[i] = bound * (2*rng.Float64() - 1)
		}
	}
	p := unit.Projections{Weights: dense.New(units, inputs), Thresholds: make([]float64, units)}
	draw(p.Weights.Data, bound*l.trueLength())
	draw(p.Thresholds, bound)
	return p
}

// trueLength is the factor by which the original network's inputs are longer than the layer's features.
func (l *layerAudit) trueLength() float64 {
	switch {
	case l.sphere.Map == models.LayerNorm || l.sphere.Map == models.RMSNorm:
		return math.Sqrt(float64(l.features.Rows))
	case l.layer.Sphere != nil && !l.layer.Sphere.Normalises():
		return l.sphere.Radius
	}
	return 1
}
