package fit

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/regions"
	"basislab/models/unit"
)

// residue is what a network has yet to explain.
type residue struct {
	x      dense.Matrix
	values dense.Matrix // of the present units
	slopes dense.Matrix // of the cost, by each output
	roots  []float64    // the square root of each row's curvature
}

func residueOf(n models.Network, d data) residue {
	values := n.Values(d.x)
	answers := d.answers(new(dense.Matrix), n.Weigh(values))
	r := residue{x: d.x, values: values, roots: d.curvatures(answers)}
	d.slopes(&r.slopes, answers, d.y)
	for i, curvature := range r.roots {
		r.roots[i] = math.Sqrt(curvature)
	}
	return r
}

// gains returns the fall in cost that adding each row of candidates as a
// feature would give, beside the rows of present and a constant:
// (φ·slope)²/(2|φ⊥|² + 2·ridge), where φ⊥ is what those cannot express.
// It overwrites candidates.
func (r residue) gains(candidates, present dense.Matrix, ridge float64) []float64 {
	basis := dense.New(present.Rows+1, len(r.roots))
	for k := range present.Rows {
		simd.MulAffine(basis.Row(k), r.roots, present.Row(k), 1, 0)
	}
	copy(basis.Row(present.Rows), r.roots)
	gram, shift := dense.New(basis.Rows, basis.Rows), make([]float64, basis.Rows)
	gram.AddGram(basis)
	for k := range shift {
		shift[k] = ridge + 1e-10*gram.At(k, k)
	}
	gains := make([]float64, candidates.Rows)
	var factor dense.Cholesky
	if !factor.Factor(gram, shift) {
		return gains
	}
	pull := dense.New(r.slopes.Rows, candidates.Rows)
	pull.AddDots(1, r.slopes, candidates)
	for c := 0; c < len(gains) && r.roots[0] != 1; c++ { // a regression's are all 1, and a class's never
		simd.MulAffine(candidates.Row(c), r.roots, candidates.Row(c), 1, 0)
	}
	overlap := dense.New(basis.Rows, candidates.Rows)
	overlap.AddDots(1, basis, candidates)
	factor.Whiten(overlap)
	// The slopes too lose what the present rows express.
	scaled, presentPull := r.slopes.Clone(), dense.New(basis.Rows, r.slopes.Rows)
	for o := range scaled.Rows {
		floats.Div(scaled.Row(o), r.roots)
	}
	presentPull.AddDots(1, basis, scaled)
	factor.Whiten(presentPull)
	pull.AddTransposedProduct(-1, presentPull, overlap)
	expressed := overlap.ColumnSquares()
	for c, squares := range pull.ColumnSquares() {
		length := simd.Dot(candidates.Row(c), candidates.Row(c))
		gains[c] = squares / (max(length-expressed[c], 0) + 1e-8*length + ridge) / 2
	}
	return gains
}

// proposals collects candidate units of both kinds.
type proposals struct {
	w, theta, m, t [][]float64
}

func (p *proposals) sigmoid(direction, through []float64, slope float64) {
	w := floats.ScaleTo(make([]float64, len(direction)), slope, direction)
	p.w, p.theta = append(p.w, w), append(p.theta, []float64{-floats.Dot(w, through)})
}

func (p *proposals) gaussian(metric, centre []float64, sharpness float64) {
	p.m, p.t = append(p.m, floats.ScaleTo(make([]float64, len(metric)), sharpness, metric)), append(p.t, centre)
}

// propose splits the residuals into regions. Each region offers sigmoids that
// run from one of its anchors to the other and Gaussians on both, at a few
// widths. Some more units lie along single inputs. metric is each input's
// typical weight.
func propose(r residue, metric []float64, rng *rand.Rand) []unit.Block {
	// A new subset each time keeps one stubborn row from anchoring every proposal.
	rows := dense.Sample(rng, r.x.Cols, min(max(r.x.Cols*2/3, 10), 300))
	x, inputs := r.x.PickCols(rows), r.x.Rows
	tree := regions.Grow(x, r.slopes.PickCols(rows), metric, 6, 2)
	var p proposals
	for _, node := range tree.Nodes {
		high, low := x.Col(node.High), x.Col(node.Low)
		direction, _ := tree.Boundary(node)
		middle := floats.ScaleTo(make([]float64, inputs), 0.5, floats.AddTo(make([]float64, inputs), high, low))
		if rise := floats.Dot(direction, high) - floats.Dot(direction, low); rise > 1e-9 {
			p.sigmoid(direction, middle, 2/rise)
			p.sigmoid(direction, middle, 6/rise)
			for _, anchor := range [][]float64{high, low} { // √rise is the distance between the anchors
				p.gaussian(metric, anchor, math.Exp(rng.Float64()*1.2)/math.Sqrt(rise))
				p.gaussian(metric, anchor, math.Exp(rng.Float64()*1.2+1.2)/math.Sqrt(rise))
			}
		}
	}
	for i := range 28 {
		node := tree.Nodes[rng.IntN(len(tree.Nodes))]
		anchor, axis := x.Col([]int{node.High, node.Low}[rng.IntN(2)]), make([]float64, inputs)
		for j := range axis { // not 0, which a Gaussian's metric could never leave
			axis[j] = 0.05 * min(metric[j], 1)
		}
		along := rng.IntN(inputs)
		if i%2 == 0 {
			along = pickWeighted(rng, metric)
		}
		axis[along] = 1
		sharpness := math.Exp(2 * rng.Float64())
		p.sigmoid(axis, anchor, 1.5*sharpness)
		p.gaussian(axis, anchor, 0.7*sharpness)
	}
	// The direction of the residuals' linear trend, which no pair of rows shows among many inputs.
	trend := dense.New(r.slopes.Rows, inputs)
	trend.AddDots(1, r.slopes, r.x)
	for _, direction := range trend.RowSlices() {
		floats.Mul(direction, metric)
		p.sigmoid(direction, make([]float64, inputs), 1/(floats.Norm(direction, 2)+1e-12))
	}
	return p.blocks()
}

func (p *proposals) blocks() []unit.Block {
	inputs := len(p.w[0])
	return []unit.Block{
		unit.NewBlock(unit.Sigmoid, len(p.w), inputs, dense.FromRows(p.w...), dense.FromRows(p.theta...)),
		unit.NewBlock(unit.Gaussian, len(p.m), inputs, dense.FromRows(p.m...), dense.FromRows(p.t...)),
	}
}

// pickWeighted draws an index with a chance in proportion to its weight.
func pickWeighted(rng *rand.Rand, weights []float64) int {
	left := rng.Float64() * floats.Sum(weights)
	for i, w := range weights {
		if left -= w; left < 0 {
			return i
		}
	}
	return len(weights) - 1
}
