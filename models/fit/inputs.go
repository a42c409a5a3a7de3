package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/internal/simd"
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
		if slot.Role == models.Sensitivity && from[slot.Input] < 0 {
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
	r, x := residueOf(g.network, g.data), g.all.x.PickRows(idle)
	partners := slices.Concat(r.values.RowSlices()[:min(r.values.Rows, 8)], g.data.x.RowSlices())
	if len(g.active) == 0 && x.Rows <= maxActive {
		partners = x.RowSlices()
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
	scores := make([]float64, len(idle))
	for degree, probe := range probes(x) {
		tests := len(idle) * (1 + 2*min(degree, 1))
		joint := r.interactionScores(probe, dense.FromRows(partners...))
		for j, gain := range r.gains(probe, g.data.x, 1e-6) {
			scores[j] = max(scores[j], 2*gain/noise/threshold(tests), joint[j]/threshold(tests*(len(partners)+1)))
		}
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

// probes returns x, and two waves over it that stand for any bend or wiggle.
func probes(x dense.Matrix) []dense.Matrix {
	// With t = tanh(0.75x), Chebyshev's T₂(t) and T₃(t) stay bounded on outliers.
	u, even, odd := x.Clone(), dense.New(x.Rows, x.Cols), dense.New(x.Rows, x.Cols)
	floats.Scale(1.5, u.Data)
	simd.Logistic(u.Data)
	for i, s := range u.Data {
		t := 2*s - 1
		even.Data[i], odd.Data[i] = 2*t*t-1, t*(4*t*t-3)
	}
	for _, row := range even.RowSlices() {
		floats.AddConst(-floats.Sum(row)/float64(len(row)), row)
	}
	return []dense.Matrix{x, even, odd}
}

// interactionScores returns for each row of x its largest squared z-score
// (Σ x·p·slope)²/Σ(x·p·slope)² over the centred partners p.
func (r residue) interactionScores(x, partners dense.Matrix) []float64 {
	scores, sums := make([]float64, x.Rows), dense.New(x.Rows, partners.Rows)
	if partners.Rows == 0 {
		return scores
	}
	squared := func(m dense.Matrix) dense.Matrix {
		out := dense.New(m.Rows, m.Cols)
		simd.AddSquare(out.Data, m.Data, 1, 0)
		return out
	}
	xSquared, weighted := squared(x), dense.New(partners.Rows, partners.Cols)
	for _, slopes := range r.slopes.RowSlices() {
		for k, p := range partners.RowSlices() {
			simd.MulAffine(weighted.Row(k), slopes, p, 1, floats.Sum(p)/float64(len(p)))
		}
		pull, spread := dense.New(x.Rows, partners.Rows), dense.New(x.Rows, partners.Rows)
		pull.AddDots(1, x, weighted)
		spread.AddDots(1, xSquared, squared(weighted))
		for i, p := range pull.Data {
			sums.Data[i] += p * p / (spread.Data[i] + 1e-300)
		}
	}
	for j := range scores {
		scores[j] = floats.Max(sums.Row(j))
	}
	return scores
}
