package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/privacy"
	"basislab/models/unit"
)

// A grown network commits to the few effects that the rows prove. A pool hedges:
// it has many fixed units, whose output weights a ridge keeps small, as a
// Gaussian process does. On small, noisy tables a blend of the two beats either.

// maxPoolRows bounds the rows of a table that gets pools. With more, growth finds the weak effects too.
const maxPoolRows = 2500

// pools lists the ways to place a pool, given each feature's share of the grown networks' answers.
var pools = []func(d data, relevance []float64, rng *rand.Rand) [][]unit.Block{localUnits, broadUnits}

// fitPool returns the member, among some sets of units, that best predicts rows left out.
func fitPool(d data, choices [][]unit.Block, base prior) member {
	best := unsolved
	for _, units := range choices {
		values := models.NewNetwork(d.x.Rows, 1, units...).Values(d.x)
		typical := totalVariance(values)
		f := leastSquares(values, d.labels(), 2e-4*typical, 0.01*typical, 0.2*typical, 3*typical)
		f.units = units
		best = safest([]smoother{best, f})
	}
	if notFinite(best.risk) {
		return member{}
	}
	m := member{network: best.outcome(d).network, prior: base.clone(), unseen: best.leftOut}
	params, squares := m.network.Params(), make([]float64, d.x.Rows)
	for i, s := range m.network.Slots() {
		if s.Role == unit.Sensitivity {
			squares[s.Input] += params[i] * params[i]
		}
	}
	for j, sum := range squares {
		m.prior.input[j] = float64(m.network.Units()) / sum
	}
	return m
}

// softened raises each share to a power, after a floor that leaves every feature a chance.
func softened(relevance []float64, power float64) []float64 {
	weights := make([]float64, len(relevance))
	for j, share := range relevance {
		weights[j] = math.Pow(share+0.05/float64(len(relevance)), power)
	}
	return weights
}

// localUnits are steps along one feature, and bumps over two to four: what trees would find.
func localUnits(d data, relevance []float64, rng *rand.Rand) [][]unit.Block {
	units, chances := min(150, 2*d.rows()), softened(relevance, 0.3)
	var p proposals
	for k, centre := range groupMeans(d, chances, units, rng) {
		metric, left, count := make([]float64, d.x.Rows), slices.Clone(chances), min(2+rng.IntN(3), d.x.Rows)
		if k%10 < 3 {
			metric[pickWeighted(rng, chances)] = 1
			p.sigmoid(metric, centre, 4)
			continue
		}
		at := make([]float64, d.x.Rows)
		for range count {
			j := pickWeighted(rng, left)
			metric[j], at[j], left[j] = math.Exp(0.4*rng.NormFloat64()), centre[j], 0
		}
		p.gaussian(metric, at, 1.5/math.Sqrt(float64(count)))
	}
	return [][]unit.Block{p.blocks()}
}

// broadUnits are Gaussians over all features, at two widths.
func broadUnits(d data, relevance []float64, rng *rand.Rand) (choices [][]unit.Block) {
	metric := unitMetric(d.x, softened(relevance, 0.4))
	centres := groupMeans(d, metric, min(60, d.rows()), rng)
	for _, sharpness := range []float64{0.6, 1.3} {
		choices = append(choices, []unit.Block{gaussiansAt(centres, floats.ScaleTo(make([]float64, len(metric)), sharpness, metric))})
	}
	return choices
}

// groupMeans returns points among the rows. Each is the mean of a few that lie near each other, so it quotes none.
func groupMeans(d data, metric []float64, count int, rng *rand.Rand) [][]float64 {
	near, means := newNeighbours(d.x, metric, rng), make([][]float64, count)
	for c := range means {
		means[c] = privacy.Mean(near.rows.PickCols(near.group(leastGroupRows, rng)))
	}
	return means
}

// featureShares returns each feature's share of the change that shuffling features, one at a time, makes to n's output.
func featureShares(n models.Network, x dense.Matrix, rng *rand.Rand) []float64 {
	used := n.UsedInputs()
	shares, order := make([]float64, x.Rows), rng.Perm(x.Cols)
	n, x = n.Remap(used), x.PickRows(used)
	plain := n.Evaluate(x).Data
	for at, feature := range used {
		kept := slices.Clone(x.Row(at))
		copy(x.Row(at), dense.Pick(kept, order))
		shares[feature] = math.Pow(floats.Distance(n.Evaluate(x).Data, plain, 2), 2)
		copy(x.Row(at), kept)
	}
	floats.Scale(1/(floats.Sum(shares)+1e-300), shares)
	return shares
}
