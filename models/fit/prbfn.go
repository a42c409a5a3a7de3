package fit

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/regions"
)

var (
	limitSetting   = Setting{Name: "units", Default: 0, Max: 50, Help: "The most units to grow. 0 allows 20, or fewer if the rows are few."}
	goalSetting    = Setting{Name: "goal", Default: 0.0, Max: 1, Help: "Growth ends at this training error: MSE over variance, or log loss."}
	pruningSetting = Setting{Name: "pruning", Default: "lrt", Choices: []string{"lrt", "bic", "none"}, Help: "What judges the removal of a unit or a weight: the likelihood-ratio test, or BIC."}

	prbfn    = prbfnRecipe("prbfn", "Cohen and Intrator's network: a unit for each region, its type chosen by likelihood.", false, models.Sigmoid, models.RoundGaussian)
	prbfn2   = prbfnRecipe("prbfn2", "The same, with types chosen by evidence and the size by BIC.", true, models.Sigmoid, models.RoundGaussian)
	prbfnRBF = prbfnRecipe("prbfn-rbf", "prbfn2 with Gaussians alone.", true, models.RoundGaussian)
	prbfnMLP = prbfnRecipe("prbfn-mlp", "prbfn2 with sigmoids alone.", true, models.Sigmoid)
)

func prbfnRecipe(name, summary string, bayesian bool, kinds ...models.Kind) *Recipe {
	return &Recipe{
		Name: name, Summary: summary, Settings: []Setting{limitSetting, startsSetting, goalSetting, pruningSetting},
		fit: func(j *job) (*outcome, error) {
			b := &builder{job: j, rng: j.stream(firstMemberStream), bayesian: bayesian, kinds: kinds}
			return b.build()
		},
	}
}

// builder constructs a PRBFN: split, give each region a unit, prune, and train.
type builder struct {
	job *job
	learner
	rng      *rand.Rand
	bayesian bool
	kinds    []models.Kind
}

func (b *builder) build() (*outcome, error) {
	d := b.job.data.sample(b.rng, max(maxMemberRows/max(b.job.data.outputs()/2, 1), 2000))
	b.learner = learner{data: d, prior: newPrior(d.x.Rows), network: models.NewNetwork(d.x.Rows, d.outputs())}
	b.network.Bias = constantNetwork(d).Bias
	b.job.progress.start("Splitting regions", 1)
	err := b.grow()
	if err == nil && pruningSetting.choice(b.job.settings) != "none" {
		b.job.progress.advance("Pruning", membersShare)
		err = b.prune()
	}
	if err != nil {
		return nil, err
	}
	b.data = b.job.data.sample(b.rng, 5*maxMemberRows)
	if err := b.tune(b.network, 60); err != nil {
		return nil, err
	}
	b.record("train", b.network, "All weights, centres and radii are trained together.")
	found := &outcome{network: b.network}
	if !d.classifies() {
		answers, err := b.leaveOneOut(b.job.ctx, b.solverAt(b.network))
		if err != nil {
			return nil, err
		}
		found.misses = missesOf(answers, b.data.y.Row(0))
	}
	return found, nil
}

func (b *builder) record(kind string, n models.Network, format string, args ...any) {
	b.job.record(Frame{Kind: kind, Text: fmt.Sprintf(format, args...)}, n)
}

func (b *builder) support(n models.Network) support {
	return supportOf(b.data.errorOf(n.Evaluate(b.data.x)), b.data.classifies(), n.LiveSize(), b.data.rows())
}

// grow splits the region that gains most. Its larger side keeps its unit, and the other gets a new one.
func (b *builder) grow() error {
	d, perUnit := b.data, b.data.x.Rows+1+b.data.outputs()
	limit := cmp.Or(limitSetting.in(b.job.settings), max(min(20, maxNewtonSize/perUnit, d.rows()/(2*perUnit)), 3))
	propose := func(rows []int) regions.Split {
		if d.classifies() {
			return regions.ByClasses(d.x, d.y, rows, leastGroupRows, significance)
		}
		return regions.ByAnchors(d.x, d.y, rows, leastGroupRows)
	}
	newest := dense.Indices(d.rows())
	splits, best, why := []regions.Split{propose(newest)}, b.network, ""
	for why == "" {
		if err := b.addUnit(len(splits)-1, newest); err != nil {
			return err
		}
		trainingError := d.errorOf(b.network.Evaluate(d.x))
		b.job.progress.step(0, b.network, trainingError, float64(len(splits))/float64(limit))
		if best.Units() == 0 || b.support(b.network).bic() > b.support(best).bic() {
			best = b.network.Clone()
		}
		at := 0
		for i, s := range splits {
			if s.Gain > splits[at].Gain {
				at = i
			}
		}
		switch s := splits[at]; {
		case trainingError <= max(goalSetting.real(b.job.settings), 100*leastNoise):
			why = "the error goal is met"
		case len(splits) >= limit:
			why = "the limit on units is reached"
		case s.Gain == 0:
			why = "no region can be split with a gain"
		default:
			if len(s.Sides[0]) < len(s.Sides[1]) {
				s.Sides, s.W, s.Theta = [2][]int{s.Sides[1], s.Sides[0]}, floats.ScaleTo(make([]float64, len(s.W)), -1, s.W), -s.Theta
			}
			b.recordSplit(at, len(splits), s)
			splits[at], newest = propose(s.Sides[0]), s.Sides[1]
			splits = append(splits, propose(newest))
		}
	}
	if b.bayesian {
		b.network = best
		why += fmt.Sprintf(". Of the sizes met, BIC prefers %d (%.1f)", best.Units(), b.support(best).bic())
	}
	b.record("stop", b.network, "Growth ends: %s.", why)
	return nil
}

func (b *builder) recordSplit(region, fresh int, s regions.Split) {
	f := Frame{Kind: "split", Cut: &Cut{Region: region, W: s.W, Theta: s.Theta}}
	f.Text = fmt.Sprintf("Region %s splits between its highest and its lowest row, and sheds %s. That explains %.3g%% of the variance.", RegionName(region), RegionName(fresh), 100*s.Gain/float64(b.data.rows()))
	if b.data.classifies() {
		f.Text = fmt.Sprintf("Region %s splits across the Fisher direction, and sheds %s. The entropy falls by %.3g (χ² test, p = %.2g).", RegionName(region), RegionName(fresh), s.Gain, s.P)
	}
	for _, r := range s.Anchors {
		f.Anchors = append(f.Anchors, b.job.data.rowAt(b.data.x.Col(r)))
	}
	b.job.record(f, models.Network{})
}

// addUnit scores the best candidate of each kind on a region, and keeps the winner.
func (b *builder) addUnit(region int, rows []int) error {
	local := b.data.withRows(rows)
	target, measure := local.y.Row(0), "likelihood"
	if local.classifies() { // its commonest class, against the rest of all rows, since a region may be pure
		_, shares := centred(local.y)
		target = b.data.y.Row(floats.MaxIdx(shares))
	} else if b.bayesian {
		measure = "evidence"
	}
	f, chosen, top := Frame{Kind: "unit"}, models.Block{}, math.Inf(-1)
	for _, kind := range b.kinds {
		candidates, score := b.candidates(kind, local), math.Inf(-1)
		x := local.x
		if local.classifies() {
			x = b.data.x
		}
		for k, values := range candidates.Values(x).RowSlices() {
			likelihood, evidence := unitScores(values, target)
			s := map[string]float64{"likelihood": likelihood, "evidence": evidence}[measure]
			if score = max(score, s); s > top {
				chosen, top = candidates.Select([]int{k}), s
			}
		}
		f.Scores = append(f.Scores, Score{kind.Label(), kind.Family(), score})
	}
	b.network = b.network.With(chosen, dense.New(b.data.outputs(), 1))
	// Output weights come first: while the new one is zero, only the prior would move the unit.
	outputs := givenNetwork(b.network.Units(), b.network.Weights, b.network.Bias)
	if err := refine(b.job.ctx, outputs, data{x: b.network.Values(b.data.x), y: b.data.y}, b.prior, 3); err != nil {
		return err
	}
	b.network.Bias = outputs.Bias
	if err := b.tune(b.network, 10); err != nil {
		return err
	}
	f.Text = fmt.Sprintf("Region %s, of %d rows, gets a %s, by its log %s.", RegionName(region), len(rows), chosen.Kind.Label(), measure)
	b.job.record(f, b.network)
	return nil
}

// candidates start at the region's highest and lowest row or, for classes, at its mean.
// A little noise keeps a centre off the rows, and makes several starts differ.
func (b *builder) candidates(kind models.Kind, local data) models.Block {
	_, mean := centred(local.x)
	points := [][]float64{slices.Clone(mean)}
	if !local.classifies() {
		points = [][]float64{local.x.Col(floats.MaxIdx(local.y.Data)), local.x.Col(floats.MinIdx(local.y.Data))}
	}
	units, squares := models.BlankBlock(kind, len(points), local.x.Rows), make([]float64, local.rows())
	for k, point := range points {
		for i := range point {
			point[i] += 0.05 * b.rng.NormFloat64()
		}
		if kind == models.Sigmoid {
			w := floats.ScaleTo(units.Field(0).Row(k), 1/floats.Norm(point, 2), point)
			units.Field(1).Data[k] = -floats.Dot(w, mean)
			continue
		}
		models.SquaredDistances(squares, local.x, point)
		units.Field(0).Data[k] = 1 / math.Sqrt(floats.Sum(squares)/float64(len(squares))+leastVariance)
		copy(units.Field(1).Row(k), point)
	}
	return units
}
