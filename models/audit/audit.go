package audit

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/match"
	"basislab/models/unit"
)

// Gaussians is the most that an audit tries on a unit.
const Gaussians = 4

// Subject is a network with the rows on which to audit it.
type Subject struct {
	Layers []models.Layer
	// Hidden lists the places of the hidden layers among those.
	Hidden []int
	// X is the first layer's inputs, with a column for each row.
	X dense.Matrix
	// Scorer returns what judges the last layer's outputs for the listed rows, by Measure. It is nil for a captured block.
	Scorer  func(rows []int) func(outputs dense.Matrix) float64
	Measure Measure
	// Classifies says that those outputs are the scores of classes.
	Classifies bool
}

// Options narrow an audit. The zero value asks for all of it.
type Options struct {
	// Layer is the number of the one hidden layer to audit.
	Layer *int
	// VerdictsOnly leaves out the cost, the control and the head.
	VerdictsOnly bool
	// Report is told of the audit's progress, from any thread.
	Report func(stage string, fraction float64)
}

// Run audits a subject. The result does not depend on the number of threads. Its only error is ctx's.
//
// Cost: about three predictions of every row, and six more of a few thousand for each layer.
func Run(ctx context.Context, s Subject, options Options) (*Result, error) {
	a := &auditor{Subject: s, Options: options, order: orderRows(s)}
	a.result = &Result{Report: Report{Layers: []Layer{}}, Rows: new(Rows)}
	x := s.X.PickCols(a.order.rows)
	last := len(s.Layers) - 1
	for place, layer := range s.Layers {
		number := slices.Index(s.Hidden, place)
		if number >= 0 && (options.Layer == nil || *options.Layer == number) {
			if err := a.auditLayer(ctx, place, number, x); err != nil {
				return nil, err
			}
		}
		if place < last {
			x = layer.Apply(x)
		}
	}
	if s.Classifies && len(a.result.Layers) > 0 && !options.VerdictsOnly {
		a.auditHead(s.Layers[last], x)
	}
	return a.result, ctx.Err()
}

// auditor takes a subject through its layers.
type auditor struct {
	Subject
	Options
	order  rowOrder
	result *Result
}

// rowOrder puts the rows that judge the cost first, so that they and the rest are ranges of columns.
type rowOrder struct {
	// rows lists the subject's columns in the order in which the audit holds them.
	rows  []int
	folds []fold
}

// fold is the rows [from, to), which judge what the rows [fitFrom, fitTo) have fitted.
type fold struct{ from, to, fitFrom, fitTo int }

func (o rowOrder) judged() int {
	if o.folds == nil {
		return 0
	}
	return o.folds[len(o.folds)-1].to
}

const (
	// leastRows gives each half enough to fit a line and a Gaussian.
	leastRows = 8
	// As many rows judge the cost as judgedWork allows, in weights times rows, within these limits.
	leastJudged, mostJudged = 2048, 20_000
	judgedWork              = 2e8
)

// orderRows lets each half of a small table judge the other. Of a large one, a sample judges the rest.
func orderRows(s Subject) rowOrder {
	n := s.X.Cols
	weights := 0
	for _, layer := range s.Layers {
		weights += layer.Network.Size() + weightsPerUnit*layer.Network.Units()
	}
	most := min(max(int(judgedWork/float64(weights)), leastJudged), mostJudged)
	first := min(most, n/2)
	var o rowOrder
	switch {
	case n < leastRows:
	case n <= most:
		o.folds = []fold{{from: 0, to: first, fitFrom: first, fitTo: n}, {from: first, to: n, fitFrom: 0, fitTo: first}}
	default:
		o.folds = []fold{{from: 0, to: first, fitFrom: first, fitTo: n}}
	}
	o.rows = SampleFirst(n, first)
	return o
}

// weightsPerUnit counts a unit's Gaussians as so many weights, since a layer of many units with few inputs is not cheap.
const weightsPerUnit = 30

// SampleFirst lists the numbers below n, with a random sample of them first. Every call gives the same.
func SampleFirst(n, sample int) []int {
	rows := dense.Sample(newRand(), n, sample)
	isSampled := make([]bool, n)
	for _, r := range rows {
		isSampled[r] = true
	}
	for r := range n {
		if !isSampled[r] {
			rows = append(rows, r)
		}
	}
	return rows
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) } //nolint:gosec // repeatable by design

// layerAudit is the audit of one layer while it is made.
type layerAudit struct {
	*auditor
	place, number int
	layer         models.Layer
	// x is the layer's inputs, and features its network's.
	x, features dense.Matrix
	sphere      Sphere
	units       match.Units
	// outputWeights has a column for each of those units.
	outputWeights dense.Matrix
}

// The parts of a layer's progress that its units and its cost take.
const unitsShare, costShare = 0.65, 0.35

func (a *auditor) auditLayer(ctx context.Context, place, number int, x dense.Matrix) error {
	l := &layerAudit{auditor: a, place: place, number: number, layer: a.Layers[place], x: x}
	if !HasRidges(l.layer.Network) {
		return nil
	}
	l.features = l.layer.Features(x)
	l.sphere = describeSphere(l.layer, x, l.features)
	l.units = match.UnitsOf(l.layer.Network, l.radius())
	l.outputWeights = l.layer.Network.Weights
	if len(l.units.List) < l.outputWeights.Cols {
		l.outputWeights = l.outputWeights.PickCols(l.units.Indices())
	}
	if a.Classifies && place == len(a.Layers)-1 && l.outputWeights.Rows > 1 {
		l.outputWeights = l.outputWeights.Clone()
		l.outputWeights.CentreColumns() // A shift of every class's score changes nothing.
	}

	found, err := l.auditUnits(ctx)
	if err != nil {
		return err
	}
	report := l.describe(found.units)
	if !a.VerdictsOnly {
		if report.Untrained, err = l.control(ctx); err != nil {
			return err
		}
		if report.Cost, err = found.replacements.cost(ctx, l); err != nil {
			return err
		}
	}
	a.result.Layers = append(a.result.Layers, report)
	a.result.Cards = append(a.result.Cards, found.cards)
	a.result.Rows.Layers = append(a.result.Rows.Layers, found.neighbours)
	return nil
}

// HasRidges reports whether a network has any unit that an audit asks about.
func HasRidges(n models.Network) bool {
	return slices.ContainsFunc(n.Blocks, unit.Block.IsRidge)
}

// radius is the length of the features, or that to which they are lifted.
func (l *layerAudit) radius() float64 {
	if l.layer.Sphere != nil {
		return 1
	}
	return l.sphere.Radius
}

func (l *layerAudit) describe(units []Unit) Layer {
	report := Layer{Number: l.number, Sphere: l.sphere, Rows: l.x.Cols, Trained: summarise(units), Units: units}
	var names []string
	for _, u := range l.units.List {
		report.IsGated = report.IsGated || u.IsGated
		if !slices.Contains(names, u.Activation.Name) {
			names = append(names, u.Activation.Name)
		}
	}
	report.Activation = strings.Join(names, "+")
	return report
}

// counter returns a function to call after each of some pieces of work, which fill a part of the layer's progress.
func (l *layerAudit) counter(stage string, start, share float64, pieces int) func() {
	const reports = 50
	if l.Report == nil {
		return func() {}
	}
	if len(l.Hidden) > 1 {
		stage += fmt.Sprint(" of layer ", l.number)
	}
	var done atomic.Int64
	return func() {
		count := int(done.Add(1))
		if count%max(pieces/reports, 1) == 0 {
			within := start + share*float64(count)/float64(pieces)
			l.Report(stage, (float64(l.number)+within)/float64(len(l.Hidden)))
		}
	}
}
