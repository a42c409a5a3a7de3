package fit

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/optim"
	"basislab/models/unit"
)

var (
	schemeSetting = Setting{
		Name: "scheme", Default: "mlp", Choices: []string{"mlp", "constrained_mlp", "grbf", "multiscale_grbf"},
		Help: "Sigmoids, sigmoids with tied thresholds, Gaussians of scale 1, or two Gaussians on each centre.",
	}
	centresSetting = Setting{Name: "units", Default: 0, Max: 50, Help: "How many units, or centres. 0 takes three, or one for each class."}
	triesSetting   = Setting{Name: "tries", Default: 30, Min: 1, Max: 200, Help: "How many random starts to train. The one with the least training error stays."}
	solverSetting  = Setting{Name: "solver", Default: "lm", Choices: []string{"lm", "gradient"}, Help: "Levenberg-Marquardt, or plain gradient descent from one start, as in 1992."}
)

var memo = &Recipe{
	Name: "memo", Summary: "Maruyama, Girosi and Poggio's networks: on the sphere, with no bias and no prior. For rows without noise.",
	Settings: []Setting{centresSetting, schemeSetting, triesSetting, solverSetting}, scaling: boxed, fit: fitMemo,
	limit: func(j *job) error {
		if size := memoCentres(j) * (j.data.x.Rows + 3 + 2*j.data.outputs()); size > maxNewtonSize {
			return message.Errorf("takes %d parameters at most, and this one would have about %d", maxNewtonSize, size)
		}
		return nil
	},
}

func memoCentres(j *job) int { return cmp.Or(centresSetting.in(j.settings), max(3, j.data.y.Rows)) }

// contest trains networks of one scheme from many starts.
type contest struct {
	job    *job
	data   data
	rng    *rand.Rand
	scheme string
}

// entrant is a network in training.
type entrant struct {
	network models.Network
	solver  *optim.Solver
}

func fitMemo(j *job) (*outcome, error) {
	c := contest{job: j, rng: j.stream(firstMemberStream), scheme: schemeSetting.choice(j.settings)}
	lift := &models.Sphere{Map: models.Lift, Radius: math.Sqrt(max(float64(j.data.x.Rows), math.Ceil(floats.Max(j.data.x.ColumnSquares()))))}
	c.data = j.data.sample(c.rng, 2000)
	c.data.x = lift.Apply(c.data.x)
	j.progress.start("Training", 1)
	train := c.grow
	if solverSetting.choice(j.settings) == "gradient" {
		train = c.backpropagate
	}
	n, err := train(memoCentres(j))
	if err != nil {
		return nil, err
	}
	j.progress.step(0, n, c.data.errorOf(n.Evaluate(c.data.x)), 1)
	found := &outcome{network: n, sphere: lift}
	if !c.data.classifies() {
		unpenalised := newPrior(n.Inputs)
		unpenalised.noise = 1 / leastNoise
		found.misses, err = leaveOneOutMisses(j.ctx, n, c.data, unpenalised, c.rng)
	}
	return found, err
}

// grow also starts from the best network of one unit fewer, so that more units never train worse.
func (c contest) grow(centres int) (models.Network, error) {
	tries := triesSetting.in(c.job.settings)
	starts := c.starts(centres, tries)
	if centres > 2 && tries > 2 {
		smaller, err := c.run(c.starts(centres-1, tries/2))
		if err != nil {
			return smaller, err
		}
		for range tries / 3 {
			unit := c.unit()
			starts = append(starts, smaller.With(unit, dense.New(c.data.outputs(), unit.Units)))
		}
	}
	return c.run(starts)
}

// run trains every start a little, and each round's leaders for longer. A large network gets fewer steps.
func (c contest) run(starts []models.Network) (models.Network, error) {
	entrants, effort := make([]entrant, len(starts)), min(1, 2e5/stepWork(starts[0], c.data))
	for i, n := range starts {
		entrants[i] = entrant{n, optim.NewSolver(newObjective(c.job.ctx, n, c.data), n.Params())}
		entrants[i].solver.ScaleDamping, entrants[i].solver.Tolerance = true, 1e-7
	}
	for _, round := range []struct{ steps, kept float64 }{{50, 8}, {200, 3}, {750, 1}} {
		err := c.job.parallel(len(entrants), func(i int) error {
			_, err := entrants[i].solver.Run(c.job.ctx, int(max(effort*round.steps, 10)))
			return err
		})
		if err != nil {
			return models.Network{}, err
		}
		slices.SortStableFunc(entrants, func(a, b entrant) int { return cmp.Compare(a.solver.Cost(), b.solver.Cost()) })
		entrants = entrants[:min(len(entrants), int(round.kept))]
	}
	entrants[0].network.SetParams(entrants[0].solver.Params)
	return entrants[0].network, nil
}

// starts returns random networks whose output weights are a ridge regression's.
func (c contest) starts(centres, count int) []models.Network {
	starts := make([]models.Network, count)
	for i := range starts {
		n := c.blank(centres)
		values, gram := n.Values(c.data.x), dense.New(n.Units(), n.Units())
		gram.AddGram(values)
		var factor dense.Cholesky
		if starts[i] = n; factor.Factor(gram, slices.Repeat([]float64{1e-6 * (floats.Max(gram.Data) + 1e-12)}, n.Units())) {
			n.Weights.AddDots(1, c.data.labels(), values)
			for _, row := range n.Weights.RowSlices() {
				factor.Solve(row)
			}
		}
	}
	return starts
}

func (c contest) blank(centres int) models.Network {
	units := make([]unit.Block, centres)
	for k := range units {
		units[k] = c.unit()
	}
	n := models.NewNetwork(c.data.x.Rows, c.data.outputs(), units...)
	n.Bias = nil
	return n
}

// unit returns one that faces a random row, more or less, at a random steepness.
func (c contest) unit() unit.Block {
	d, steepness := c.data.x.Rows, math.Exp(1.8*c.rng.Float64())
	towards := c.data.x.Col(c.rng.IntN(c.data.rows()))
	for j := range towards {
		towards[j] += 0.5 * c.rng.NormFloat64() / math.Sqrt(float64(d))
	}
	along := func(length float64) dense.Matrix {
		return dense.From(1, d, floats.ScaleTo(make([]float64, d), length, towards))
	}
	switch c.scheme {
	case "constrained_mlp":
		return unit.NewBlock(unit.ConstrainedSigmoid, 1, d, along(1.2*steepness))
	case "grbf":
		return unit.NewBlock(unit.UnitGaussian, 1, d, along(0.6*steepness))
	case "multiscale_grbf":
		return unit.NewBlock(unit.Multiscale, 2, d, along(1), dense.From(2, 1, []float64{0.4 * steepness, 0.6 * steepness}))
	}
	w := along(1.5 * steepness)
	return unit.NewBlock(unit.Sigmoid, 1, d, w, dense.From(1, 1, []float64{-floats.Dot(w.Data, c.data.x.Col(c.rng.IntN(c.data.rows())))}))
}

// backpropagate is batch gradient descent from small random weights. Its rate halves whenever the error rises.
func (c contest) backpropagate(centres int) (models.Network, error) {
	n := c.blank(centres)
	params, gradient := n.Params(), make([]float64, n.Size())
	for i := range params {
		params[i] = 2*c.rng.Float64() - 1
	}
	o, rate, last := newObjective(c.job.ctx, n, c.data), 2/float64(c.data.rows()), math.Inf(1)
	for step := range min(100_000, 300_000_000/(n.Size()*c.data.rows())) {
		cost := o.CostGradient(gradient, params)
		if cost > last {
			rate /= 2
		}
		floats.AddScaled(params, -rate, gradient)
		if last = cost; step%100 == 0 && c.job.ctx.Err() != nil {
			break
		}
	}
	n.SetParams(params)
	return n, context.Cause(c.job.ctx)
}
