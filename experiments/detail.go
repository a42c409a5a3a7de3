package experiments

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments/inspect"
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
	// at a time, makes to the predictions.
	Relevance []Float `json:"relevance"`
	// Train and Test are random samples; Strongest holds the rows, among all,
	// that excite some unit most.
	Train     Rows `json:"train"`
	Test      Rows `json:"test"`
	Strongest Rows `json:"strongest"`
	// HeldOut is nil if no row was, and for a run of the first release.
	HeldOut *HeldOut `json:"held_out,omitempty"`
	// Classes is nil for a regression, for synthetic rows, and for a run of the first release.
	Classes *ClassReport `json:"classes,omitempty"`
	// Synthetic marks rows that were drawn at random, for want of a table.
	Synthetic bool    `json:"invented,omitempty"`
	Replay    []Frame `json:"replay,omitempty"`
	// Sphere is where a conversion places the rows of a shallow model.
	Sphere *models.Sphere `json:"sphere"`
	// Audit is nil for a network that has no unit to audit.
	Audit *inspect.Audit `json:"layers_audit,omitempty"`
	// Digest stands in for the rows in a copy that may not have them.
	Digest *Digest `json:"digest,omitempty"`
	// WithheldGroups, in such a copy, names the column whose labels and offsets its model was given without.
	WithheldGroups string `json:"withheld_groups,omitempty"`
	// Ranges, if not nil, replaces those of a stored model that quote a cell, for a reader without the data.
	Ranges [][2]Float `json:"ranges,omitempty"`
}

// Frame is a step in the network's construction, with the rows that are its anchors.
type Frame struct {
	fit.Frame
	Rows *Rows `json:"rows,omitempty"`
}

// PathPoint is a network of one size on the way from the largest down.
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

const (
	// relevanceRows bounds the sample on which relevance is measured, which is scored once for each input.
	relevanceRows = 500
	// A large network has fewer, to keep rows × inputs × weights within relevanceWork.
	relevanceWork, leastRelevanceRows = 3e10, 16
	// pathRows bounds the training rows, and the test rows, on which each network of the path is scored.
	pathRows = 10_000
)

// Each use of a seed has a stream of its own, so that none disturbs another. The split has stream 0.
const (
	detailStream      = 1
	trainSampleStream = 2
	strongestStream   = 3
	heldOutStream     = 4
)

func newRand(seed, stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(seed, stream)) //nolint:gosec // repeatable by design
}

// sample draws up to n of some rows, and keeps their order.
func sample(rng *rand.Rand, rows []int, n int) []int {
	return dense.Pick(rows, dense.Sample(rng, len(rows), n))
}

func (p *problem) detail(ctx context.Context, fitted *fit.Fitted, seed uint64) *Detail {
	m := fitted.Model
	d := &Detail{
		Notes:     p.notes,
		Train:     p.rows(p.trainSample(m, seed)),
		Strongest: p.rows(p.strongest(m)),
		Synthetic: p.synthetic,
		Replay:    p.replay(fitted),
	}
	if m.IsShallow() {
		d.Sphere = sphere.Around(m, p.raw)
	}
	// These draw from one stream, so their order matters.
	rng := newRand(seed, detailStream)
	d.Test = p.rows(sample(rng, p.test, p.keptRows(m)/2))
	d.Relevance = p.relevance(ctx, m, rng)
	d.Path = p.scorePath(ctx, fitted, rng)
	return d
}

// replay adds to each step of a fit the rows that are its anchors.
func (p *problem) replay(fitted *fit.Fitted) []Frame {
	var frames []Frame
	for _, step := range fitted.Replay {
		frame := Frame{Frame: step}
		if step.Anchors != nil {
			frame.Rows = new(p.rows(dense.Pick(p.train, step.Anchors)))
		}
		frames = append(frames, frame)
	}
	return frames
}

// relevance shuffles each input in turn over a sample of the training rows, and returns its share of the changes.
func (p *problem) relevance(ctx context.Context, m *models.Model, rng *rand.Rand) []Float {
	affordable := int(relevanceWork / float64(len(m.Inputs)*(m.Parameters()+1)))
	rows := sample(rng, p.train, min(relevanceRows, p.keptRows(m), max(affordable, leastRelevanceRows)))
	changes := m.ShuffleChanges(ctx, p.raw.PickCols(rows), rng.Perm(len(rows)))
	total := floats.Sum(changes)
	if total > 0 {
		floats.Scale(1/total, changes)
	}
	return Cast[Float](changes)
}

// scorePath scores each of the smaller networks that could stand in for the model's own.
func (p *problem) scorePath(ctx context.Context, fitted *fit.Fitted, rng *rand.Rand) []PathPoint {
	train := sample(rng, p.train, pathRows)
	test := sample(rng, p.test, pathRows)
	var path []PathPoint
	for _, network := range fitted.Path {
		smaller := *fitted.Model
		smaller.Network = network
		path = append(path, PathPoint{
			Units: network.Units(),
			Train: p.scoreOn(ctx, &smaller, train).Error(),
			Test:  p.scoreOn(ctx, &smaller, test).Error(),
		})
	}
	return path
}

// A page works on the sample's rows × inputs, rows × units and rows × features, so each is bounded.
const (
	leastKeptRows    = 100
	mostKeptRows     = 2000
	keptInputCells   = 100_000
	keptUnitCells    = 600_000
	keptFeatureCells = 2_000_000
)

// KeptRows is the most training rows that the detail of a model keeps.
func KeptRows(inputs, units int) int {
	return min(mostKeptRows, keptInputCells/inputs+leastKeptRows, keptUnitCells/(units+1)+leastKeptRows)
}

// keptRows is the size of the sample of training rows.
func (p *problem) keptRows(m *models.Model) int {
	return min(KeptRows(len(p.inputs), m.Network.Units()), keptFeatureCells/m.Network.Inputs+leastKeptRows)
}

// trainSample lists the training rows from which the plots are drawn.
func (p *problem) trainSample(m *models.Model, seed uint64) []int {
	return sample(newRand(seed, trainSampleStream), p.train, p.keptRows(m))
}

func (p *problem) rows(rows []int) Rows {
	r := Rows{Lines: dense.Pick(p.lines, rows), Target: Cast[Float](dense.Pick(p.y, rows))}
	for _, values := range p.raw.RowSlices() {
		r.Inputs = append(r.Inputs, Cast[Float](dense.Pick(values, rows)))
	}
	return r
}

// These bound the search for the strongest rows: its rows × units, and its rows × units².
const (
	searchedUnitCells     = 3e7
	searchedUnitPairCells = 3e10
)

// strongest lists the training rows that are among some unit's highest values.
// With very many rows and units, it searches a sample of the rows.
func (p *problem) strongest(m *models.Model) []int {
	if !m.IsShallow() { // Its audit has the rows nearest to each unit.
		return nil
	}
	units := float64(m.Network.Units() + 1)
	mostRows := int(min(searchedUnitCells/units, searchedUnitPairCells/(units*units)))
	searched := sample(newRand(0, strongestStream), p.train, mostRows)

	highest := make([][]activation, m.Network.Units())
	for chunk := range slices.Chunk(searched, dense.BlockSize) {
		byUnit := m.Network.Values(m.Features(p.raw.PickCols(chunk)))
		for k, values := range byUnit.RowSlices() {
			highest[k] = keepHighest(highest[k], chunk, values)
		}
	}
	var rows []int
	for _, a := range slices.Concat(highest...) {
		rows = append(rows, a.row)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// activation is a unit's value on one row.
type activation struct {
	row   int
	value float64
}

// keepHighest adds a unit's values on some rows to its highest so far, which are in falling order and at most
// [StrongestRows] long. Among equal values, the earlier row stays.
func keepHighest(highest []activation, rows []int, values []float64) []activation {
	for i, value := range values {
		place := len(highest)
		for place > 0 && value > highest[place-1].value {
			place--
		}
		if place < StrongestRows {
			highest = slices.Insert(highest, place, activation{row: rows[i], value: value})
			highest = highest[:min(len(highest), StrongestRows)]
		}
	}
	return highest
}
