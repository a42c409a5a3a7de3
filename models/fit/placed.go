package fit

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/unit"
)

// placer chooses where Gaussians go.
type placer struct {
	// place returns at most so many, for any factor on their widths.
	place func(d data, units int, rng *rand.Rand) func(widen float64) unit.Block
	// peeks marks one that looks at the target, and onRows one whose centres are rows.
	peeks, onRows bool
}

// placedRecipe makes a recipe that places Gaussians, and trains only their output weights.
func placedRecipe(name, summary string, p placer) *Recipe {
	return &Recipe{
		Name: name, Summary: summary, Settings: []Setting{unitsSetting, startsSetting}, scaling: warped,
		fit: func(j *job) (*outcome, error) { return fitPlaced(j, unitsSetting.in(j.settings), p) },
	}
}

var (
	rbfKMeans = placedRecipe("rbf-kmeans", "Gaussians of one width on k-means centres.", placer{place: clustered})
	rbfEM     = placedRecipe("rbf-em", "Gaussians with the centres and widths of a mixture fitted to the inputs.", placer{place: mixture})
	rbfOLS    = placedRecipe("rbf-ols", "Gaussians on the rows that orthogonal least squares picks, one at a time.", placer{forwardSelected, true, true})
	rbfTree   = placedRecipe("rbf-tree", "Gaussians with the centres and widths of a regression tree's boxes.", placer{place: boxes, peeks: true})
)

// fitPlaced chooses the width, the ridge and, if units is 0, the size by leave-one-out error.
func fitPlaced(j *job, units int, p placer) (*outcome, error) {
	rng, best, sizes := j.stream(firstMemberStream), unsolved, []int{units}
	if units == 0 {
		sizes = []int{4, 8, 16, 32, 64, 128, 256}
	}
	d, widths := j.data.sample(rng, 5*maxMemberRows), []float64{0.5, 1, 2, 4, 8}
	seen, judged := dense.Indices(d.rows()), dense.Indices(d.rows())
	if p.peeks && d.rows() >= 20 { // a row that helped to place the centres is not truly left out
		order := rng.Perm(d.rows())
		seen, judged = order[d.rows()/4:], order[:d.rows()/4]
	}
	exam := d.withRows(judged)
	for i, idle := 0, 0; i < len(sizes) && idle < 2; i++ {
		j.progress.advance("Placing the centres", float64(i)/float64(len(sizes)))
		widened := p.place(d.withRows(seen).sample(rng, maxMemberRows), sizes[i], rng)
		found, err := tryAll(j, len(widths), func(w int) smoother {
			b := widened(widths[w])
			f := leastSquares(b.Values(d.x), d.labels(), 1e-7, 1e-4, 1e-2, 1)
			if f.units = []unit.Block{b}; !notFinite(f.risk) {
				f.leftOut = f.leftOut.PickCols(judged)
				f.risk = floats.Distance(f.leftOut.Data, exam.labels().Clone().Data, 2)
			}
			return f
		})
		if err != nil {
			return nil, err
		}
		if idle++; found.risk < 0.995*best.risk {
			best, idle = found, 0
		}
	}
	if notFinite(best.risk) {
		return nil, errOverflow
	}
	found := best.outcome(exam)
	found.holdsRows = p.onRows
	return found, nil
}

// leastGroupRows keeps a centre, which is a mean, from quoting one row.
const leastGroupRows = 3

// groupsOf sorts the rows by their nearest k-means centre, and drops the small groups.
func groupsOf(d data, count int, rng *rand.Rand) [][]int {
	centres := startingCentres("kmeans", d, min(count, max(d.rows()/leastGroupRows, 1)), rng)
	groups := byNearest(d.x, slices.Repeat([]float64{1}, d.x.Rows), centres)
	if groups = slices.DeleteFunc(groups, func(rows []int) bool { return len(rows) < leastGroupRows }); len(groups) == 0 {
		return [][]int{dense.Indices(d.rows())}
	}
	return groups
}

// moments returns each group's mean and variance along each input.
func moments(x dense.Matrix, groups [][]int) (means, variances dense.Matrix) {
	means, variances = dense.New(len(groups), x.Rows), dense.New(len(groups), x.Rows)
	for k, rows := range groups {
		for i, values := range x.PickCols(rows).RowSlices() {
			means.Row(k)[i], variances.Row(k)[i] = stat.PopMeanVariance(values, nil)
		}
	}
	return means, variances
}

func clustered(d data, units int, rng *rand.Rand) func(float64) unit.Block {
	centres, variances := moments(d.x, groupsOf(d, units, rng))
	radius := math.Sqrt(floats.Sum(variances.Data)/float64(centres.Rows)) + 0.02
	return func(widen float64) unit.Block { return radials(unit.EqualGaussian, centres, 1/(widen*radius)) }
}

// leastVariance keeps a Gaussian from collapsing along an input on which its rows agree.
const leastVariance = 0.01

// ellipsoids makes Gaussians of the given variances. A row lies about √inputs deviations from its centre, so that is the unit of width.
func ellipsoids(centres, variances dense.Matrix) func(float64) unit.Block {
	return func(widen float64) unit.Block {
		b := radials(unit.Gaussian, centres, 0)
		for i, variance := range variances.Data {
			b.Params[i] = 1 / (widen * math.Sqrt((variance+leastVariance)*float64(centres.Cols)))
		}
		return b
	}
}

// mixture runs expectation-maximisation for Gaussians with diagonal covariances.
func mixture(d data, units int, rng *rand.Rand) func(float64) unit.Block {
	means, variances := moments(d.x, groupsOf(d, units, rng))
	sizes, shares := slices.Repeat([]float64{1}, means.Rows), dense.New(means.Rows, d.rows())
	for range 15 {
		b := ellipsoids(means, variances)(1 / math.Sqrt(float64(d.x.Rows)))
		for k, logs := range shares.RowSlices() {
			shape, height := b.Kind.Shape(b, k), math.Log(sizes[k])
			for _, m := range shape.Weights {
				height += math.Log(m)
			}
			for r, distance := range shape.Coordinates(d.x) {
				logs[r] = height - distance*distance/2
			}
		}
		if means.Rows == 1 {
			break
		}
		var owned dense.Matrix
		likelihood.Probabilities(&owned, shares)
		for k, weights := range owned.RowSlices() {
			if sizes[k] = floats.Sum(weights) + 1e-9; sizes[k] >= leastGroupRows {
				for i, values := range d.x.RowSlices() {
					means.Row(k)[i], variances.Row(k)[i] = stat.PopMeanVariance(values, weights)
				}
			}
		}
	}
	return ellipsoids(means, variances)
}

// forwardSelected is Chen, Cowan and Grant's method (1991): take the candidate
// that explains most, then make the others orthogonal to it.
func forwardSelected(d data, units int, rng *rand.Rand) func(float64) unit.Block {
	d = d.sample(rng, 1500)
	rows, spread := d.sample(rng, max(500, units)).x.Transposed(), spreadOf(d.x)
	return func(widen float64) unit.Block {
		all := radials(unit.EqualGaussian, rows, 4/(widen*spread))
		left, _ := centred(all.Values(d.x))
		var picked []int
		for len(picked) < min(units, max(d.rows()/2, 1)) {
			overlaps := dense.New(d.outputs(), left.Rows)
			overlaps.AddDots(1, d.labels(), left)
			gains := overlaps.ColumnSquares()
			for k, values := range left.RowSlices() {
				gains[k] /= floats.Dot(values, values) + 1e-7
			}
			best := floats.MaxIdx(gains)
			if slices.Contains(picked, best) {
				break
			}
			picked = append(picked, best)
			direction := left.PickRows([]int{best})
			along := dense.New(left.Rows, 1)
			along.AddDots(1, left, direction)
			left.AddProduct(-1/(along.Data[best]+1e-300), along, direction)
		}
		return all.Select(picked)
	}
}

// boxes follows Orr and others (2000): each node of an axis-parallel regression tree gives a Gaussian.
func boxes(d data, units int, _ *rand.Rand) func(float64) unit.Block {
	nodes := [][]int{dense.Indices(d.rows())}
	cuts := []cut{bestCut(d, nodes[0])}
	for len(nodes) < units {
		best := 0
		for i, c := range cuts {
			if c.gain > cuts[best].gain {
				best = i
			}
		}
		if cuts[best].gain == 0 {
			break
		}
		cuts[best].gain = 0
		for _, rows := range cuts[best].sides {
			nodes, cuts = append(nodes, rows), append(cuts, bestCut(d, rows))
		}
	}
	return ellipsoids(moments(d.x, nodes[:min(len(nodes), units)]))
}

// cut is a split along one input, with the fall in squared error that it gives.
type cut struct {
	gain  float64
	sides [2][]int
}

func bestCut(d data, rows []int) (best cut) {
	y, _ := centred(d.labels().PickCols(rows))
	for _, values := range d.x.PickCols(rows).RowSlices() {
		order := slices.SortedStableFunc(slices.Values(dense.Indices(len(rows))), func(a, b int) int { return cmp.Compare(values[a], values[b]) })
		sums, sorted := make([]float64, y.Rows), dense.Pick(rows, order)
		for left := 1; left <= len(rows)-leastGroupRows; left++ {
			floats.Add(sums, y.Col(order[left-1]))
			gain := floats.Dot(sums, sums) * float64(len(rows)) / float64(left*(len(rows)-left))
			if left >= leastGroupRows && values[order[left-1]] < values[order[left]] && gain > best.gain+1e-12 {
				best = cut{gain, [2][]int{sorted[:left], sorted[left:]}}
			}
		}
	}
	return best
}
