package boost

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
	"basislab/models/internal/simd"
)

const (
	// A tree has so many levels, and takes this share of its Newton step.
	depth, learningRate = 6, 0.12
	// ridgeRows shrinks a leaf as so many more rows without a gradient would.
	ridgeRows = 1.5
	// A level chooses among featureRoots·√features of them, by gains whose logarithms get noise of deviation gainNoise.
	featureRoots, gainNoise = 1.5, 0.4
	// coarseBits leaves about 16 of a feature's cuts on offer at a time.
	coarseBits = 4
	// longestStep bounds a Newton step where the curvature is nearly 0, as for a count's first event.
	longestStep = 10
)

// sums are those of the loss's derivatives over some rows.
type sums struct{ gradient, curvature float64 }

// grower fits one tree after another to the gradient of a problem's loss.
type grower struct {
	scoredRows
	problem train.Problem
	cuts    cuts
	// features lists those that can be split.
	features []int
	ridge    float64
	rng      *rand.Rand

	// The loss's derivatives at the present scores.
	gradient   dense.Matrix
	curvatures []float64

	linked    dense.Matrix // a buffer
	histogram []sums       // a buffer
}

func newGrower(p train.Problem, f *Forest, rng *rand.Rand) *grower {
	g := &grower{scoredRows: f.rowsOf(p.X), problem: p, cuts: f.cuts, features: f.cuts.splittable(), rng: rng}
	g.histogram = make([]sums, 1<<depth*(1<<coarseBits+1))
	g.differentiate()
	g.ridge = ridgeRows * stat.Mean(g.curvatures, nil)
	return g
}

func (g *grower) differentiate() {
	p := g.problem
	predictions := p.Likelihood.Link(&g.linked, g.scores)
	p.Gradient(&g.gradient, predictions)
	// A row's curvature is a mean over the classes, but lies mostly along the two between which it is in doubt.
	g.curvatures = p.Curvatures(predictions)
	floats.Scale(max(float64(p.Classes())/2, 1), g.curvatures)
}

// nextTree grows a tree, and adds it to the scores. Each level is chosen for one output,
// drawn by the size of its gradient, and the leaves then serve them all.
func (g *grower) nextTree() tree {
	sizes := make([]float64, g.gradient.Rows)
	for output, slopes := range g.gradient.RowSlices() {
		sizes[output] = simd.Dot(slopes, slopes) + math.SmallestNonzeroFloat32
	}
	var t tree
	clear(g.nodes)
	for len(t.splits) < depth && len(g.features) > 0 {
		level := g.bestSplit(1<<len(t.splits), g.gradient.Row(cluster.PickWeighted(g.rng, sizes)))
		g.descend(level)
		t.splits = append(t.splits, level)
	}
	t.leaves = g.newtonSteps(1 << len(t.splits))
	g.addLeaves(t.leaves)
	g.differentiate()
	return t
}

// bestSplit chooses, with some luck, among a few features and a few of their cuts.
// Trees that differ average to a smoother function.
func (g *grower) bestSplit(nodes int, gradient []float64) split {
	var best split
	bestGain := math.Inf(-1)
	tried := int(math.Ceil(featureRoots * math.Sqrt(float64(len(g.features)))))
	for _, at := range dense.Sample(g.rng, len(g.features), tried) {
		feature := g.features[at]
		c := newCoarsening(len(g.cuts[feature]), g.rng)
		for cell, gain := range g.gains(g.fillHistogram(feature, c, nodes, gradient), c.cells) {
			gain *= math.Exp(gainNoise * g.rng.NormFloat64())
			if gain > bestGain {
				best = split{feature: feature, bin: c.lastBin(cell)}
				bestGain = gain
			}
		}
	}
	return best
}

// coarsening joins a feature's bins into fewer cells, from a random offset, so that in time every cut is on offer.
type coarsening struct{ shift, offset, cells int }

func newCoarsening(cuts int, rng *rand.Rand) coarsening {
	shift := max(bits.Len(uint(cuts))-coarseBits, 0)
	offset := rng.IntN(1 << shift)
	return coarsening{shift: shift, offset: offset, cells: (cuts+offset)>>shift + 1}
}

func (c coarsening) lastBin(cell int) int { return (cell+1)<<c.shift - 1 - c.offset }

// fillHistogram returns the sums for each cell of each node, node after node.
func (g *grower) fillHistogram(feature int, c coarsening, nodes int, gradient []float64) []sums {
	histogram := g.histogram[:nodes*c.cells]
	clear(histogram)
	column := g.bins[feature][:len(gradient)]
	nodeOf := g.nodes[:len(gradient)]
	curvatures := g.curvatures[:len(gradient)]
	shift := c.shift & (wordBytes - 1) // which spares the loop a check
	for r, slope := range gradient {
		cell := &histogram[int(nodeOf[r])*c.cells+(int(column[r])+c.offset)>>shift]
		cell.gradient += slope
		cell.curvature += curvatures[r]
	}
	return histogram
}

// gains returns, for a cut after each cell but the last, twice the fall in the loss over all the nodes.
func (g *grower) gains(histogram []sums, cells int) []float64 {
	gains := make([]float64, cells-1)
	for from := 0; from < len(histogram); from += cells {
		node := histogram[from : from+cells]
		var whole, left sums
		for _, cell := range node {
			whole.gradient += cell.gradient
			whole.curvature += cell.curvature
		}
		if whole.curvature == 0 {
			continue
		}
		unsplit := g.fall(whole)
		for cell := range gains {
			left.gradient += node[cell].gradient
			left.curvature += node[cell].curvature
			right := sums{gradient: whole.gradient - left.gradient, curvature: whole.curvature - left.curvature}
			gains[cell] += g.fall(left) + g.fall(right) - unsplit
		}
	}
	return gains
}

// fall is twice that in the loss of some rows, when they take their Newton step.
func (g *grower) fall(s sums) float64 { return s.gradient * s.gradient / (s.curvature + g.ridge) }

// newtonSteps returns each leaf's share of the step −Σgradient/(Σcurvature + ridge), for each output.
func (g *grower) newtonSteps(leaves int) dense.Matrix {
	curvatures := make([]float64, leaves)
	for r, curvature := range g.curvatures {
		curvatures[g.nodes[r]] += curvature
	}
	steps := dense.New(g.gradient.Rows, leaves)
	for output, step := range steps.RowSlices() {
		for r, slope := range g.gradient.Row(output) {
			step[g.nodes[r]] += slope
		}
		for leaf, slope := range step {
			step[leaf] = learningRate * min(max(-slope/(curvatures[leaf]+g.ridge), -longestStep), longestStep)
		}
	}
	return steps
}
