package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/internal/simd"
	"basislab/models/unit"
)

// A growing network sees only its active inputs, since a step costs the square
// of their number. It drops those that the data do not determine, and tests
// the rest for a way back in.

// maxActive bounds the inputs that one network uses.
const maxActive = 80

// activate makes the listed features of all the active ones.
func (g *grower) activate(features []int) {
	slices.Sort(features)
	from, precisions := make([]int, len(features)), make([]float64, len(features))
	for i, feature := range features {
		if from[i] = slices.Index(g.active, feature); from[i] >= 0 {
			precisions[i] = g.prior.input[from[i]]
		} else {
			precisions[i] = newPrior(len(features)).input[i]
		}
	}
	g.network, g.prior.input, g.active, g.data = g.network.Remap(from), precisions, features, g.all.withFeatures(features)
	params := g.network.Params()
	for p, slot := range g.network.Slots() {
		if slot.Role == unit.Sensitivity && from[slot.Input] < 0 {
			params[p] = 0.02 // a Gaussian's metric has no gradient at 0
		}
	}
	g.network.SetParams(params)
}

// reviseInputs drops idle inputs and admits those that the residuals call for.
func (g *grower) reviseInputs() {
	var keep []int
	for j, feature := range g.active {
		if g.determined == nil || g.determined[j] > 0.3 || j == floats.MaxIdx(g.determined) {
			keep = append(keep, feature)
		}
	}
	ranked, called := g.rankIdle()
	keep = append(keep, ranked[:max(min(called, 3, maxActive-len(keep)), 0)]...)
	if !slices.Equal(keep, g.active) {
		g.activate(keep)
	}
}

// rankIdle orders the features that are not active by a score test: how much
// of the residuals the feature would explain, straight or bent, alone or times
// an active input or a unit. It also counts those that chance would not explain.
func (g *grower) rankIdle() (idle []int, called int) {
	idle = slices.DeleteFunc(dense.Indices(g.all.x.Rows), func(j int) bool { return slices.Contains(g.active, j) })
	if len(idle) == 0 {
		return nil, 0
	}
	r := residueOf(g.network, g.data)
	if g.probes.Rows == 0 {
		g.probes = probes(g.all.x)
	}
	g.screened.Resize(probeCount*len(idle), r.x.Cols)
	for i, probe := range g.screened.RowSlices() {
		copy(probe, g.probes.Row(i/len(idle)*g.all.x.Rows+idle[i%len(idle)]))
	}
	partners := slices.Concat(r.values.RowSlices()[:min(r.values.Rows, 8)], g.data.x.RowSlices())
	if len(g.active) == 0 && len(idle) <= maxActive {
		partners = g.all.x.RowSlices()
	}
	noise := 1.0
	if !g.data.classifies() {
		noise = simd.Dot(r.slopes.Data, r.slopes.Data)/float64(r.x.Cols) + leastNoise
	}
	// Each score is about χ²; the threshold is the largest that so many tests give by chance.
	freedom := float64(max(g.all.y.Rows-1, 1))
	threshold := func(tests int) float64 {
		return freedom + 2*math.Log(float64(tests))
	}
	scores, joint := make([]float64, len(idle)), r.interactionScores(g.screened, partners)
	for i, gain := range r.gains(g.screened, g.data.x, 1e-6) {
		j, tests := i%len(idle), len(idle)*(1+2*min(i/len(idle), 1))
		scores[j] = max(scores[j], 2*gain/noise/threshold(tests), joint[i]/threshold(tests*(len(partners)+1)))
	}
	for _, score := range scores {
		if score > 1 {
			called++
		}
	}
	order := dense.Indices(len(idle))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return dense.Pick(idle, order), called
}

const probeCount = 3

// probes returns x, and below it two waves over it that stand for any bend or wiggle.
func probes(x dense.Matrix) dense.Matrix {
	out := dense.New(probeCount*x.Rows, x.Cols)
	for j, row := range x.RowSlices() {
		// With t = tanh(0.75x), Chebyshev's T₂(t) and T₃(t) stay bounded on outliers.
		even, odd := out.Row(x.Rows+j), out.Row(2*x.Rows+j)
		copy(out.Row(j), row)
		simd.Logistic(floats.ScaleTo(odd, 1.5, row))
		for r, s := range odd {
			t := 2*s - 1
			even[r], odd[r] = 2*t*t-1, t*(4*t*t-3)
		}
		floats.AddConst(-floats.Sum(even)/float64(len(even)), even)
	}
	return out
}

// interactionScores returns for each row of x its largest squared z-score
// (Σ x·p·slope)²/Σ(x·p·slope)² over the centred partners p.
func (r residue) interactionScores(x dense.Matrix, partners [][]float64) []float64 {
	scores, sums, means := make([]float64, x.Rows), dense.New(x.Rows, len(partners)), make([]float64, len(partners))
	if len(partners) == 0 {
		return scores
	}
	for k, p := range partners {
		means[k] = floats.Sum(p) / float64(len(p))
	}
	var squares, weighted dense.Matrix
	for _, slopes := range r.slopes.RowSlices() {
		pull, spread := dense.New(x.Rows, len(partners)), dense.New(x.Rows, len(partners))
		for from, to := range dense.Blocks(x.Cols) {
			weighted.Resize(len(partners), to-from)
			for k, p := range partners {
				simd.MulAffine(weighted.Row(k), slopes[from:], p[from:], 1, means[k])
			}
			pull.AddDots(1, x.ColRange(from, to), weighted)
			squares.Resize(x.Rows, to-from)
			for j := range x.Rows {
				simd.MulAffine(squares.Row(j), x.Row(j)[from:], x.Row(j)[from:], 1, 0)
			}
			simd.MulAffine(weighted.Data, weighted.Data, weighted.Data, 1, 0)
			spread.AddDots(1, squares, weighted)
		}
		for i, p := range pull.Data {
			sums.Data[i] += p * p / (spread.Data[i] + 1e-300)
		}
	}
	for j := range scores {
		scores[j] = floats.Max(sums.Row(j))
	}
	return scores
}
