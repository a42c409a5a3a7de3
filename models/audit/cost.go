package audit

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/match"
)

// replacements holds what stands in for each unit of a layer, and the unit's arguments on the rows that judge them.
type replacements struct {
	folds []fold
	// standIns is by fold, then by unit, and then by step: a constant, a line, and 1, 2, … Gaussians.
	standIns [][][]match.StandIn
	// z and up are units × judged rows.
	z, up dense.Matrix
}

// newReplacements returns nil if no row can judge them.
func newReplacements(units match.Units, order rowOrder) *replacements {
	if order.folds == nil {
		return nil
	}
	count := len(units.List)
	r := &replacements{folds: order.folds, z: dense.New(count, order.judged())}
	if units.Up != nil {
		r.up = dense.New(count, order.judged())
	}
	for range order.folds {
		r.standIns = append(r.standIns, make([][]match.StandIn, count))
	}
	return r
}

// fit finds a unit's stand-ins for each fold. Its Gaussians are held down beyond the rows, as a conversion's are.
func (r *replacements) fit(k int, rows match.Rows) {
	if r == nil {
		return
	}
	copy(r.z.Row(k), rows.Z)
	if rows.IsGated {
		copy(r.up.Row(k), rows.Up)
	}
	for i, f := range r.folds {
		known := rows.Range(f.fitFrom, f.fitTo)
		moments := known.Moments()
		standIns := []match.StandIn{moments.Constant(), moments.Line()}
		for _, sum := range (match.Search{Most: Gaussians}).Sums(known.PointsForNewRows()) {
			if moments.IsConstant() {
				standIns = append(standIns, moments.Constant())
			} else {
				standIns = append(standIns, sum)
			}
		}
		r.standIns[i][k] = standIns
	}
}

// steps lists the ways to replace the units, with no results yet.
func steps() []Step {
	all := []Step{{Replacement: ByConstant}, {Replacement: ByLine}}
	for count := 1; count <= Gaussians; count++ {
		all = append(all, Step{Replacement: ByGaussians, Gaussians: count})
	}
	return all
}

// batch is some rows of one fold, with what each step does to them.
type batch struct {
	fold, from, to int
	// squares is the sum of the squared changes in the layer's outputs.
	squares []float64
}

// trial takes the judged rows through the network, with the units of one layer replaced.
type trial struct {
	*layerAudit
	*replacements
	down *dense.Multiplier
	// outputs holds the last layer's for each step, and then the original's. It is nil if there is nothing to score.
	outputs []dense.Matrix
}

// cost returns nil if no row can judge the replacements.
func (r *replacements) cost(ctx context.Context, l *layerAudit) (*Cost, error) {
	if r == nil {
		return nil, nil //nolint:nilnil // A layer without a cost is no error.
	}
	cost := &Cost{Measure: l.Measure, Rows: r.z.Cols, Steps: steps()}
	t := &trial{layerAudit: l, replacements: r, down: dense.NewMultiplier(l.outputWeights)}
	if l.Scorer != nil {
		for range len(cost.Steps) + 1 {
			t.outputs = append(t.outputs, dense.New(l.Layers[len(l.Layers)-1].Network.Outputs(), cost.Rows))
		}
	}
	batches := r.batches()
	advance := l.counter("Replacing the units", unitsShare, costShare, len(batches))
	parallel.Each(ctx, len(batches), func(i int) {
		if ctx.Err() == nil {
			t.run(&batches[i])
			advance()
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t.writeResults(cost, batches)
	return cost, nil
}

func (r *replacements) batches() (all []batch) {
	for i, f := range r.folds {
		for from, to := range dense.Blocks(f.to - f.from) {
			all = append(all, batch{fold: i, from: f.from + from, to: f.from + to})
		}
	}
	return all
}

// run takes one batch through each step.
func (t *trial) run(b *batch) {
	later := t.Layers[t.place+1:]
	var original dense.Matrix
	if t.outputs != nil {
		original = t.layer.Apply(t.x.ColRange(b.from, b.to))
		t.outputs[len(t.outputs)-1].ColRange(b.from, b.to).Copy(models.Through(later, original))
	}
	buffers := batchBuffers.Get().(*[3]dense.Matrix)
	defer batchBuffers.Put(buffers)
	buffers[0].Resize(t.z.Rows, b.to-b.from)
	buffers[1].Resize(t.z.Rows, b.to-b.from)
	buffers[2].Resize(t.outputWeights.Rows, b.to-b.from)
	values, errors, change := buffers[0], buffers[1], buffers[2]
	for k, u := range t.units.List {
		t.write(values.Row(k), u, k, b)
	}
	for step := range steps() {
		for k, standIns := range t.standIns[b.fold] {
			t.write(errors.Row(k), standIns[step], k, b)
			simd.AddScaled(errors.Row(k), values.Row(k), -1)
		}
		t.down.Write(change, errors)
		b.squares = append(b.squares, simd.Dot(change.Data, change.Data))
		if t.outputs != nil {
			floats.Add(change.Data, original.Data)
			t.outputs[step].ColRange(b.from, b.to).Copy(models.Through(later, change))
		}
	}
}

// batchBuffers each hold the units' values, their errors, and the change in the outputs.
var batchBuffers = sync.Pool{New: func() any { return new([3]dense.Matrix) }}

// write writes the values on a batch of what stands in for unit k.
func (t *trial) write(dst []float64, standIn match.StandIn, k int, b *batch) {
	var up []float64
	if t.units.List[k].IsGated {
		up = t.up.Row(k)[b.from:b.to]
	}
	standIn.Write(dst, t.z.Row(k)[b.from:b.to], up)
}

func (t *trial) writeResults(cost *Cost, batches []batch) {
	squares := make([]float64, len(cost.Steps))
	for _, b := range batches {
		floats.Add(squares, b.squares)
	}
	cost.Original = 1
	for i := range cost.Steps {
		cost.Steps[i].Kept = Kept(squares[i], squares[0])
		cost.Steps[i].Score = cost.Steps[i].Kept
	}
	if t.outputs == nil {
		return
	}
	score := t.Scorer(t.order.rows[:cost.Rows])
	cost.Original = finite(score(t.outputs[len(cost.Steps)]))
	for i := range cost.Steps {
		cost.Steps[i].Score = finite(score(t.outputs[i]))
	}
}

// Kept is 1 less the share that a replacement's squared changes are of a constant's. Units that add nothing lose nothing.
func Kept(squares, ofConstant float64) float64 {
	if ofConstant == 0 {
		return 1
	}
	return 1 - finite(squares/ofConstant)
}
