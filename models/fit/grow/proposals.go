package grow

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
	"basislab/models/regions"
	"basislab/models/unit"
)

// Proposals returns units that might explain what n leaves of a problem. metric is each input's typical weight.
func Proposals(n models.Network, p train.Problem, metric []float64, rng *rand.Rand) []unit.Block {
	return propose(residualsOf(n, p), metric, rng)
}

// propose returns a block of candidate sigmoids and one of candidate Gaussians.
// It splits the residuals into regions, as Cohen and Intrator split the target.
// A region's anchors are its rows with the highest and the lowest residual.
func propose(r residuals, metric []float64, rng *rand.Rand) []unit.Block {
	sampleSize := min(max(r.x.Cols*2/3, leastAnchorRows), mostAnchorRows)
	rows := dense.Sample(rng, r.x.Cols, sampleSize)
	p := proposer{x: r.x.PickCols(rows), metric: metric, rng: rng}
	p.tree = regions.Grow(p.x, r.gradient.PickCols(rows), metric, regionSplits, leastRegionRows)

	for _, region := range p.tree.Nodes {
		p.betweenAnchors(region)
	}
	for i := range axisProposals {
		byRelevance := i%2 == 0
		p.alongOneInput(byRelevance)
	}
	p.alongTrend(r)
	return p.blocks()
}

// proposer places candidates among a sample of the rows.
type proposer struct {
	unitList
	x      dense.Matrix
	tree   *regions.Tree
	metric []float64
	rng    *rand.Rand
}

// betweenAnchors offers sigmoids that run from one of a region's anchors to the other, and Gaussians on both.
func (p *proposer) betweenAnchors(region regions.Node) {
	high := p.x.Col(region.High)
	low := p.x.Col(region.Low)
	direction, _ := p.tree.Boundary(region)
	squaredDistance := floats.Dot(direction, high) - floats.Dot(direction, low) // under the metric
	if math.IsNaN(squaredDistance) || squaredDistance <= leastAnchorSquare {
		return
	}

	middle := floats.AddTo(make([]float64, len(high)), high, low)
	floats.Scale(0.5, middle)
	p.addSigmoid(direction, middle, gentleRise/squaredDistance)
	p.addSigmoid(direction, middle, steepRise/squaredDistance)

	distance := math.Sqrt(squaredDistance)
	for _, anchor := range [][]float64{high, low} {
		broad := math.Exp(p.rng.Float64() * sharpnessLogRange)
		narrow := math.Exp(p.rng.Float64()*sharpnessLogRange + sharpnessLogRange)
		p.addGaussian(p.metric, anchor, broad/distance)
		p.addGaussian(p.metric, anchor, narrow/distance)
	}
}

// alongOneInput offers a step and a bump at a random anchor, along an input that is drawn evenly or by its weight.
func (p *proposer) alongOneInput(byRelevance bool) {
	region := p.tree.Nodes[p.rng.IntN(len(p.tree.Nodes))]
	anchorRow := region.High
	if p.rng.IntN(2) == 1 {
		anchorRow = region.Low
	}
	input := p.rng.IntN(len(p.metric))
	if byRelevance {
		input = cluster.PickWeighted(p.rng, p.metric)
	}

	axis := make([]float64, len(p.metric))
	for j, weight := range p.metric {
		axis[j] = offAxisWeight * min(weight, 1)
	}
	axis[input] = 1
	anchor := p.x.Col(anchorRow)
	sharpness := math.Exp(axisLogRange * p.rng.Float64())
	p.addSigmoid(axis, anchor, axisSigmoidSlope*sharpness)
	p.addGaussian(axis, anchor, axisGaussianScale*sharpness)
}

// alongTrend offers a sigmoid along each output's linear trend in the residuals, which no pair of rows shows among many inputs.
func (p *proposer) alongTrend(r residuals) {
	const leastLength = 1e-12 // there may be no trend at all
	trends := dense.New(r.gradient.Rows, r.x.Rows)
	trends.AddDots(1, r.gradient, r.x)
	origin := make([]float64, r.x.Rows)
	for _, direction := range trends.RowSlices() {
		floats.Mul(direction, p.metric)
		p.addSigmoid(direction, origin, 1/(floats.Norm(direction, 2)+leastLength))
	}
}

// unitList collects units of both kinds.
type unitList struct {
	weights, thresholds [][]float64 // of the sigmoids
	metrics, centres    [][]float64 // of the Gaussians
}

// addSigmoid adds σ(slope·direction·(x − through)).
func (l *unitList) addSigmoid(direction, through []float64, slope float64) {
	w := dense.Scaled(slope, direction)
	l.weights = append(l.weights, w)
	l.thresholds = append(l.thresholds, []float64{-floats.Dot(w, through)})
}

// addGaussian adds exp(−½|sharpness·metric ⊙ (x − centre)|²).
func (l *unitList) addGaussian(metric, centre []float64, sharpness float64) {
	l.metrics = append(l.metrics, dense.Scaled(sharpness, metric))
	l.centres = append(l.centres, centre)
}

// blocks returns the sigmoids, of which there must be one, and the Gaussians.
func (l *unitList) blocks() []unit.Block {
	inputs := len(l.weights[0])
	return []unit.Block{
		unit.NewBlock(unit.Sigmoid, len(l.weights), inputs, dense.FromRows(l.weights...), dense.FromRows(l.thresholds...)),
		unit.NewBlock(unit.Gaussian, len(l.metrics), inputs, dense.FromRows(l.metrics...), dense.FromRows(l.centres...)),
	}
}
