package experiments

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/sphere"
)

// Detail is what, with the model, every plot is computed from. Its size does
// not grow with the table's.
type Detail struct {
	Notes []message.Note `json:"notes"`
	Path  []PathPoint    `json:"path"`
	// Relevance is each input's share of the change that shuffling inputs, one
	// at a time, makes to the answers.
	Relevance []Float `json:"relevance"`
	// Train and Test are random samples; Strongest holds the rows, among all,
	// that excite some unit most.
	Train     Rows `json:"train"`
	Test      Rows `json:"test"`
	Strongest Rows `json:"strongest"`
	// Synthetic marks rows that were drawn at random, for want of a table.
	Synthetic bool    `json:"invented,omitempty"`
	Replay    []Frame `json:"replay,omitempty"`
	// Sphere is where an audit places the rows.
	Sphere *models.Sphere `json:"sphere"`
	// Audit has an entry for each sigmoid, measured on every row of the table.
	Audit []SigmoidAudit `json:"audit,omitempty"`
	// Digest stands in for the rows in a copy that may not have them.
	Digest *Digest `json:"digest,omitempty"`
	// Ranges, if not nil, replaces those of a stored model that quote a cell, for a reader without the data.
	Ranges [][2]Float `json:"ranges,omitempty"`
}

// Frame is a step in the network's construction, with the rows that are its anchors.
type Frame struct {
	fit.Frame
	Rows *Rows `json:"rows,omitempty"`
}

// PathPoint is a network of one size on the way from the merged one down.
type PathPoint struct {
	Units int   `json:"units"`
	Train Float `json:"train"`
	Test  Float `json:"test"`
}

// Rows are some rows of the table, as raw values.
type Rows struct {
	Lines  []int32   `json:"lines"`
	Inputs [][]Float `json:"inputs"`
	Target []Float   `json:"target"`
}

// Raw returns the inputs as a matrix.
func (r Rows) Raw() dense.Matrix {
	return dense.From(len(r.Inputs), len(r.Lines), Cast[float64](slices.Concat(r.Inputs...)))
}

// StrongestRows is how many rows are kept for each unit.
const StrongestRows = 3

func (p *problem) detail(ctx context.Context, fitted *fit.Fitted, seed uint64) *Detail {
	m, rng := fitted.Model, rand.New(rand.NewPCG(seed, 1)) //nolint:gosec // repeatable by design
	sample := func(rows []int, n int) []int { return dense.Pick(rows, dense.Sample(rng, len(rows), n)) }
	d := &Detail{
		Notes: p.notes, Train: p.rows(p.trainSample(m, seed)), Test: p.rows(sample(p.test, p.keptRows(m)/2)),
		Synthetic: p.invented, Sphere: sphere.Around(m, p.raw),
		Strongest: p.rows(p.strongest(m)), Relevance: relevance(ctx, m, p.raw.PickCols(sample(p.train, min(500, p.keptRows(m)))), rng),
	}
	for _, f := range fitted.Replay {
		frame := Frame{Frame: f}
		if f.Anchors != nil {
			frame.Rows = new(p.rows(dense.Pick(p.train, f.Anchors)))
		}
		d.Replay = append(d.Replay, frame)
	}
	train, test, smaller := sample(p.train, 10_000), sample(p.test, 10_000), *m
	for _, smaller.Network = range fitted.Path {
		d.Path = append(d.Path, PathPoint{smaller.Network.Units(), p.score(&smaller, train).Error(), p.score(&smaller, test).Error()})
	}
	return d
}

// keptRows is the size of the sample of training rows.
func (p *problem) keptRows(m *models.Model) int {
	return min(KeptRows(len(p.inputs), m.Network.Units()), keptFeatureCells/m.Network.Inputs+leastKeptRows)
}

// A page works on the sample's rows × inputs, rows × units and rows × features, so each is bounded.
const (
	leastKeptRows, mostKeptRows = 100, 2000
	keptInputCells              = 100_000
	keptUnitCells               = 600_000
	keptFeatureCells            = 2_000_000
)

// KeptRows is the most training rows that the detail of a model keeps.
func KeptRows(inputs, units int) int {
	return min(mostKeptRows, keptInputCells/inputs+leastKeptRows, keptUnitCells/(units+1)+leastKeptRows)
}

// trainSample lists the training rows from which the plots are drawn.
func (p *problem) trainSample(m *models.Model, seed uint64) []int {
	return dense.Pick(p.train, dense.Sample(rand.New(rand.NewPCG(seed, 2)), len(p.train), p.keptRows(m))) //nolint:gosec // repeatable by design
}

func (p *problem) rows(rows []int) Rows {
	r := Rows{Lines: dense.Pick(p.lines, rows), Target: Cast[Float](dense.Pick(p.y, rows))}
	for _, values := range p.raw.RowSlices() {
		r.Inputs = append(r.Inputs, Cast[Float](dense.Pick(values, rows)))
	}
	return r
}

// strongest lists the training rows that are among some unit's highest values. With very many of both, it searches a sample.
func (p *problem) strongest(m *models.Model) (rows []int) {
	type hit struct {
		row   int
		value float64
	}
	tops, units := make([][]hit, m.Network.Units()), float64(m.Network.Units()+1)
	searched := dense.Sample(rand.New(rand.NewPCG(0, 3)), len(p.train), int(min(3e7/units, 3e10/(units*units)))) //nolint:gosec // repeatable by design
	for chunk := range slices.Chunk(dense.Pick(p.train, searched), dense.BlockSize) {
		for k, values := range m.Network.Values(m.Features(p.raw.PickCols(chunk))).RowSlices() {
			for i, v := range values {
				at := len(tops[k])
				for at > 0 && v > tops[k][at-1].value {
					at--
				}
				if at < StrongestRows {
					tops[k] = slices.Insert(tops[k], at, hit{chunk[i], v})[:min(len(tops[k])+1, StrongestRows)]
				}
			}
		}
	}
	for _, h := range slices.Concat(tops...) {
		rows = append(rows, h.row)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func relevance(ctx context.Context, m *models.Model, raw dense.Matrix, rng *rand.Rand) []Float {
	changes := m.ShuffleChanges(ctx, raw, rng.Perm(raw.Cols))
	if total := floats.Sum(changes); total > 0 {
		floats.Scale(1/total, changes)
	}
	return Cast[Float](changes)
}
