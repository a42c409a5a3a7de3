package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// grower builds a network unit by unit, for as long as its estimated risk falls.
type grower struct {
	learner       // over the active features
	all     data  // over every feature
	active  []int // ascending
	// rows lists, ascending, the rows of the table that it grew on.
	rows []int
	// scores are the evidence of the last unit's candidates.
	scores []Score
	// screened and joined are buffers: for the candidates' values, and for the features above the units' values.
	screened, joined dense.Matrix
	probes           dense.Matrix // of every feature
}

// growth is how one network is to be grown.
type growth struct {
	rng *rand.Rand
	// sparse starts from the few inputs that clearly matter. Otherwise all
	// start active, which suits a target with many weak causes.
	sparse bool
	// opening is how many random sigmoids it starts with. Together they can cross a plateau on which no single unit gains.
	opening  int
	minUnits int
	report   func(g *grower, trainingError, done float64)
}

const (
	// maxGrownSize bounds a network's parameters, and with them the work of a step.
	maxGrownSize = 300
	// patience is how many rounds without a gain end the growth.
	patience = 3
)

func grow(ctx context.Context, d data, plan growth) (*grower, error) {
	g := &grower{all: d, learner: learner{network: constantNetwork(d), prior: newPrior(0), data: d.withFeatures(nil)}}
	ranked, called := g.rankIdle()
	if plan.sparse {
		g.activate(ranked[:min(max(called, 2), len(ranked), maxActive)])
	} else {
		g.activate(ranked[:min(len(ranked), maxActive, max(d.rows()/3, 4))])
	}
	var best grower
	leastGain := 1 + 0.001*float64(d.rows()) // a nat, and 0.2% of a regression's squared error
	for misses := 0; ; {
		// A larger network takes several units a round, so that the last rounds dominate the cost.
		var err error
		if opening := min(plan.opening, maxGrownSize/2/(len(g.active)+1+d.outputs())); opening > 1 && best.network.Units() == 0 {
			err = g.openWith(ctx, randomSigmoids(g.data.x, opening, plan.rng))
		} else {
			for added := 1 + g.network.Units()/5; added > 0 && err == nil; added-- {
				err = g.addUnit(ctx, plan.rng)
			}
		}
		if err != nil {
			return nil, err
		}
		if _, err := g.train(ctx, 2, 3, true); err != nil {
			return nil, err
		}
		if plan.opening > 0 && best.network.Units() == 0 && g.freedom > 0.35*float64(d.rows()) {
			plan.opening = 0 // on so few rows, the opening has fitted the noise
			return grow(ctx, d, plan)
		}
		trainingError := d.meanError(g.cost)
		plan.report(g, trainingError, 1-math.Pow(0.85, float64(g.network.Units())))
		if misses++; best.network.Units() < max(plan.minUnits, 1) || g.risk() < best.risk()-leastGain {
			best, misses = grower{learner: g.clone(), all: g.all, active: g.active}, 0
		}
		full := g.network.Size() > maxGrownSize || trainingError < 100*leastNoise
		if g.network.Units() >= plan.minUnits && (full || misses >= patience) {
			return &best, nil
		}
		if plan.minUnits == 0 {
			g.dropDeadUnits()
		}
		if !d.classifies() {
			g.all.y = tamed(d.y, g.network.Evaluate(g.data.x).Data)
			g.data.y = g.all.y
		}
		g.reviseInputs()
	}
}

// openWith trains some units together, at first under a prior that is too weak to flatten them.
func (g *grower) openWith(ctx context.Context, units unit.Block) error {
	outputs, _, err := fitOutputs(ctx, data{x: units.Values(g.data.x), y: g.data.y}, true)
	if err != nil {
		return err
	}
	g.network = g.network.With(units, outputs.network.Weights)
	g.network.Bias, g.prior.noise = outputs.network.Bias, max(outputs.prior.noise, 10)
	if _, err = g.train(ctx, 1, 10, false); err == nil {
		_, err = g.train(ctx, 4, 4, true)
	}
	return err
}

// dropDeadUnits removes the units that the prior has flattened, which would only cost time.
func (g *grower) dropDeadUnits() {
	var alive []int
	for k, values := range g.network.Values(g.data.x).RowSlices() {
		mean, deviation := stat.PopMeanStdDev(values, nil)
		weights := g.network.Weights.Col(k)
		if effect := deviation * floats.Norm(weights, 2); effect*effect*g.prior.noise*float64(len(values)) > 1 {
			alive = append(alive, k)
		} else {
			floats.AddScaled(g.network.Bias, mean, weights)
		}
	}
	g.network = g.network.Select(alive)
}

// constantNetwork predicts the mean, or each class's share.
func constantNetwork(d data) models.Network {
	n := models.NewNetwork(0, d.outputs())
	if d.classifies() {
		logShare := func(class int) float64 { return math.Log(floats.Sum(d.y.Row(class)) + 0.5) }
		for o := range n.Bias {
			n.Bias[o] = logShare(o+d.y.Rows-len(n.Bias)) - logShare(0)
		}
	}
	return n
}

// addUnit takes the most promising proposal of each kind, trains it beside the
// present units, and keeps the one with the higher evidence.
func (g *grower) addUnit(ctx context.Context, rng *rand.Rand) error {
	r := residueOf(g.network, g.data)
	metric := make([]float64, len(g.active))
	for j, precision := range g.prior.input {
		metric[j] = 1 / math.Sqrt(precision)
	}
	// Below the features come the present units, then the one on trial.
	g.joined.Resize(len(g.active)+r.values.Rows+1, g.data.rows())
	g.joined.RowRange(0, len(g.active)).Copy(g.data.x)
	g.joined.RowRange(len(g.active), g.joined.Rows-1).Copy(r.values)
	var best *learner
	g.scores = nil
	for _, block := range propose(r, metric, rng) {
		gains := r.gains(block.ValuesIn(&g.screened, g.data.x), r.values, g.prior.role[unit.OutputWeight]/g.prior.noise)
		for c := range gains { // less part of what the prior charges for the unit's weights, which training will trim
			for j, w := range block.Field(0).Row(c) {
				gains[c] -= 0.3 * g.prior.input[j] * w * w / 2 / g.prior.noise
			}
		}
		trial, err := g.try(ctx, block.Select([]int{floats.MaxIdx(gains)}))
		if err != nil {
			return err
		}
		g.scores = append(g.scores, Score{block.Kind.Label(), block.Kind.Family(), trial.evidence})
		if best == nil || trial.evidence > best.evidence {
			best = trial
		}
	}
	n, units := best.network, g.network.Units()
	g.network.Weights, g.network.Bias = n.Weights.ColRange(0, units).Clone(), n.Bias
	g.network = g.network.With(n.Blocks[1], n.Weights.ColRange(units, units+1))
	return nil
}

// try trains one new unit, and all output weights, beside the present units' fixed values.
func (g *grower) try(ctx context.Context, u unit.Block) (*learner, error) {
	trial, last := &learner{prior: g.prior, data: g.data, damping: 1e-9}, g.joined.Rows-1
	// Output weights come first: while the new one is zero, only the prior would move the unit.
	g.joined.RowRange(last, last+1).Copy(u.Values(g.data.x))
	trial.data.x = g.joined.RowRange(len(g.active), last+1)
	trial.network = givenNetwork(trial.data.x.Rows, g.network.Weights.Beside(dense.New(g.data.outputs(), 1)), g.network.Bias)
	if _, err := trial.train(ctx, 1, 1, false); err != nil {
		return nil, err
	}
	trial.data.x, trial.damping = g.joined.RowRange(0, last), 0
	trial.network.Blocks = []unit.Block{{Kind: given{}, Units: g.network.Units(), Inputs: trial.data.x.Rows}, u}
	_, err := trial.train(ctx, 1, 3, false)
	return trial, err
}

// spread returns a network over the given features as one over all of them.
func spread(n models.Network, features []int, all int) models.Network {
	from := slices.Repeat([]int{-1}, all)
	for j, feature := range features {
		from[feature] = j
	}
	return n.Remap(from)
}
