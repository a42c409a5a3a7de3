package fit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/regions"
	"basislab/models/unit"
)

var (
	limitSetting   = Setting{Name: "units", Default: 0, Max: 200, Help: "The most units to grow. 0 allows 20, fewer if a regression's rows are few, and more for many classes."}
	goalSetting    = Setting{Name: "goal", Default: 0.0, Max: 1, Help: "Growth ends at this training error: MSE over variance, or log loss."}
	pruningSetting = Setting{
		Name: "pruning", Default: "auto", Choices: []string{"auto", "lrt", "bic", "none"},
		Help: "What judges the removal of a unit or a weight: the likelihood-ratio test, or BIC. auto is the first for a regression, and none for classes.",
	}
	placingSetting = Setting{Name: "placing", Default: "regions", Choices: []string{"regions", "random"}, Help: "Whether a new unit starts where its region suggests, or on any row."}
	typingSetting  = Setting{Name: "typing", Default: "evidence", Choices: []string{"evidence", "likelihood"}, Help: "What chooses a regression unit's type."}
	sizingSetting  = Setting{Name: "sizing", Default: "bic", Choices: []string{"bic", "pruning"}, Help: "Whether BIC picks among the sizes met while growing, or pruning alone sets the size."}
	radiiSetting   = Setting{Name: "radii", Default: "each", Choices: []string{"each", "one"}, Help: "Whether a Gaussian has a radius along each input, or is round."}

	prbfn    = prbfnRecipe("prbfn", "Cohen and Intrator's network: a unit for each region, its type chosen by likelihood.", builder{kinds: []unit.Kind{unit.Sigmoid, unit.RoundGaussian}})
	prbfn2   = prbfnRecipe("prbfn2", "The same, with types chosen by evidence, the size by BIC, and a radius along each input.", builder{bayesian: true, kinds: []unit.Kind{unit.Sigmoid, unit.Gaussian}}, typingSetting, sizingSetting, radiiSetting)
	prbfnRBF = prbfnRecipe("prbfn-rbf", "prbfn2 with Gaussians alone.", builder{bayesian: true, kinds: []unit.Kind{unit.Gaussian}}, radiiSetting)
	prbfnMLP = prbfnRecipe("prbfn-mlp", "prbfn2 with sigmoids alone.", builder{bayesian: true, kinds: []unit.Kind{unit.Sigmoid}})
)

func prbfnRecipe(name, summary string, variant builder, more ...Setting) *Recipe {
	return &Recipe{
		Name: name, Summary: summary, Settings: append([]Setting{limitSetting, startsSetting, goalSetting, pruningSetting, placingSetting}, more...),
		limit: func(j *job) error { return variant.forJob(j).checkSize() },
		fit:   func(j *job) (*outcome, error) { return variant.forJob(j).build() },
	}
}

// forJob returns a copy of the variant with the job's settings.
func (b builder) forJob(j *job) *builder {
	b.job = j
	b.rng = j.stream(firstMemberStream)
	b.pruning = pruningSetting.choice(j.settings)
	if b.pruning == "auto" {
		b.pruning = "lrt"
		if j.data.classifies() { // each weight of a classifier explains little, so the tests would leave a single unit
			b.pruning = "none"
		}
	}
	if j.settings[radiiSetting.Name] == "one" {
		b.kinds = append(slices.Clone(b.kinds[:len(b.kinds)-1]), unit.RoundGaussian)
	}
	return &b
}

// maxHessianSide bounds the square matrices that PRBFN inverts, at 134 MB each.
const maxHessianSide = 4096

// checkSize refuses a table on which the Fisher direction, or the pruning, would need too large a matrix.
func (b *builder) checkSize() error {
	d := b.job.data
	if d.classifies() && d.x.Rows > maxHessianSide {
		return message.Errorf("takes %d features at most, not %d", maxHessianSide, d.x.Rows)
	}
	perUnit := 0
	for _, kind := range b.kinds {
		perUnit = max(perUnit, len(unit.BlankBlock(kind, 1, d.x.Rows).Params)+d.outputs())
	}
	if size := perUnit * b.mostUnits(min(d.rows(), maxMemberRows)); b.pruning != "none" && size > maxHessianSide {
		return message.Errorf("prunes %d parameters at most, and this one could have %d; set fewer units, or pruning to none", maxHessianSide, size)
	}
	return nil
}

// mostUnits is the size at which growth on so many rows ends.
func (b *builder) mostUnits(rows int) int {
	const usual, perClass = 20, 6
	d := b.job.data
	if units := limitSetting.in(b.job.settings); units > 0 {
		return units
	}
	if d.classifies() {
		return min(max(usual, perClass*d.y.Rows), limitSetting.Max)
	}
	least := 3
	if b.bayesian { // BIC picks among the sizes met, so it can afford to meet more
		least = 6
	}
	perUnit := d.x.Rows + 1 + d.outputs()
	return max(min(usual, maxNewtonSize/perUnit, rows/(2*perUnit)), least)
}

// builder constructs a PRBFN: split, give each region a unit, prune, and train.
type builder struct {
	job *job
	learner
	rng      *rand.Rand
	bayesian bool
	kinds    []unit.Kind
	pruning  string
	// trained is the size at the last training.
	trained int
}

func (b *builder) build() (*outcome, error) {
	d := b.job.data.sample(b.rng, maxMemberRows)
	b.learner = learner{data: d, prior: newPrior(d.x.Rows), network: models.NewNetwork(d.x.Rows, d.outputs())}
	if b.network.Bias = constantNetwork(d).Bias; b.bayesian && !d.classifies() {
		b.prior.noise = 10 // the source has no decay, and with BIC to hold the size down, a mild one will do
		floats.Scale(0.2, b.prior.role[:])
	}
	b.job.progress.start("Splitting regions", 1)
	err := b.grow()
	if err == nil && b.pruning != "none" {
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
	if !d.classifies() && b.network.Size() <= maxLeverageSize {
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
	size := n.LiveSize()
	for _, block := range n.Blocks {
		if block.Kind == unit.Gaussian { // where it ignores an input, its centre is not free either
			size -= floats.Count(func(m float64) bool { return m == 0 }, block.Field(0).Data)
		}
	}
	return supportOf(b.data.errorOf(n.Evaluate(b.data.x)), b.data.classifies(), size, b.data.rows())
}

// grow splits the region that gains most. Its larger side keeps its unit, and the other gets a new one.
func (b *builder) grow() error {
	d := b.data
	limit := b.mostUnits(d.rows())
	propose := func(rows []int) regions.Split {
		if d.classifies() {
			return regions.ByClasses(d.x, d.y, rows, leastGroupRows, significance)
		}
		return regions.ByAnchors(d.x, d.y, rows, leastGroupRows)
	}
	newest := dense.Indices(d.rows())
	splits, best, bestBIC, why := []regions.Split{propose(newest)}, b.network, 0.0, ""
	for why == "" {
		if err := b.addUnit(len(splits)-1, newest); err != nil {
			return err
		}
		trainingError := d.errorOf(b.network.Evaluate(d.x))
		b.job.progress.step(0, b.network, trainingError, float64(len(splits))/float64(limit))
		if bic := b.support(b.network).bic(); best.Units() == 0 || bic > bestBIC {
			best, bestBIC = b.network.Clone(), bic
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
	if b.bayesian && b.pruning != "none" && b.job.settings[sizingSetting.Name] != "pruning" {
		b.network = best
		why += fmt.Sprintf(". Of the sizes met, BIC prefers %d (%.1f)", best.Units(), bestBIC)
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
	} else if b.bayesian && b.job.settings[typingSetting.Name] != "likelihood" {
		measure = "evidence"
	}
	f, chosen, top := Frame{Kind: "unit"}, unit.Block{}, math.Inf(-1)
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
	if err := b.settle(); err != nil {
		return err
	}
	f.Text = fmt.Sprintf("Region %s, of %d rows, gets a %s, by its log %s.", RegionName(region), len(rows), chosen.Kind.Label(), measure)
	b.job.record(f, b.network)
	return nil
}

// settle trains the network after it has grown; one that is too large for Newton's steps, after it has grown by a third.
func (b *builder) settle() error {
	if !newtonPays(b.network, b.data) && 3*b.network.Units() < 4*b.trained {
		return nil
	}
	b.trained = b.network.Units()
	// Output weights come first: while the new one is zero, only the prior would move the unit.
	outputs := givenNetwork(b.network.Units(), b.network.Weights, b.network.Bias)
	if err := refine(b.job.ctx, outputs, data{x: b.network.Values(b.data.x), y: b.data.y}, b.prior, 3); err != nil {
		return err
	}
	b.network.Bias = outputs.Bias
	err := b.tune(b.network, 20)
	if err == nil && b.bayesian && b.pruning != "none" && b.network.Inputs > 1 && newtonPays(b.network, b.data) {
		err = b.trim()
	}
	return err
}

// candidates start at the region's highest and lowest row or, for classes, at its mean.
// A little noise keeps a centre off the rows, and makes several starts differ.
func (b *builder) candidates(kind unit.Kind, local data) unit.Block {
	_, mean := centred(local.x)
	points := [][]float64{slices.Clone(mean)}
	if !local.classifies() {
		points = [][]float64{local.x.Col(floats.MaxIdx(local.y.Data)), local.x.Col(floats.MinIdx(local.y.Data))}
	}
	if placingSetting.choice(b.job.settings) == "random" {
		points = [][]float64{b.data.x.Col(b.rng.IntN(b.data.rows()))}
	}
	units, squares := unit.BlankBlock(kind, len(points), local.x.Rows), make([]float64, local.rows())
	for k, point := range points {
		for i := range point {
			point[i] += 0.05 * b.rng.NormFloat64()
		}
		if kind == unit.Sigmoid {
			w := floats.ScaleTo(units.Field(0).Row(k), 1/floats.Norm(point, 2), point)
			units.Field(1).Data[k] = -floats.Dot(w, mean)
			continue
		}
		unit.SquaredDistances(squares, local.x, point)
		floats.AddConst(1/math.Sqrt(floats.Sum(squares)/float64(len(squares))+leastVariance), units.Field(0).Row(k))
		copy(units.Field(1).Row(k), point)
	}
	return units
}
