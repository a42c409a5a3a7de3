package ridge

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
	"basislab/models/fit"
	"basislab/models/fit/features"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
	"basislab/models/optim"
)

var (
	centresSetting = fit.Setting{
		Name: "units", Default: 0, Max: 50,
		Help: "How many units, or centres. 0 takes three, or one for each class.",
	}
	schemeSetting = fit.Setting{
		Name: "scheme", Default: schemeMLP, Choices: []string{schemeMLP, schemeConstrained, schemeGRBF, schemeMultiscale},
		Help: "Sigmoids, sigmoids with tied thresholds, Gaussians of scale 1, or two Gaussians on each centre.",
	}
	triesSetting = fit.Setting{
		Name: "tries", Default: 30, Min: 1, Max: 200,
		Help: "How many random starts to train. The one with the least training error stays.",
	}
	solverSetting = fit.Setting{
		Name: "solver", Default: "lm", Choices: []string{"lm", "gradient"},
		Help: "Levenberg-Marquardt, or plain gradient descent from one start, as in 1992.",
	}
)

// Memo trains the networks of Maruyama, Girosi and Poggio (1992) to their least training error.
var Memo = &fit.Recipe{
	Name:     "memo",
	Summary:  "Maruyama, Girosi and Poggio's networks: on the sphere, with no bias and no prior. For rows without noise.",
	Settings: []fit.Setting{centresSetting, schemeSetting, triesSetting, solverSetting},
	Scaling:  features.Boxed,
	Limit:    limitMemo,
	Train:    fitMemo,
}

const (
	// usualCentres is the default size, unless there are more classes.
	usualCentres = 3
	// memoRows bounds the rows, since every one of many starts is trained on them.
	memoRows = 2000
	// memoTolerance is tight, since the rows have no noise to hide a small gain.
	memoTolerance = 1e-7
	// fullEffortWork is the cost of a step above which each heat takes fewer steps, though never fewer than leastHeatSteps.
	fullEffortWork, leastHeatSteps = 2e5, 10
)

// heats train every start a little, and the leaders for longer.
var heats = []struct {
	steps   float64
	leaders int
}{{steps: 50, leaders: 8}, {steps: 200, leaders: 3}, {steps: 750, leaders: 1}}

func memoCentres(job *fit.Job) int {
	return cmp.Or(centresSetting.Int(job), max(usualCentres, job.Problem.Classes()))
}

func limitMemo(job *fit.Job) error {
	// The largest scheme has, for each centre, a lifted position, two scales, and two weights for each output.
	centreSize := job.Problem.Features() + 1 + 2 + 2*job.Problem.Outputs()
	size := memoCentres(job) * centreSize
	if size > train.MaxNewtonSize {
		return message.Errorf("takes %d parameters at most, and this one would have about %d", train.MaxNewtonSize, size)
	}
	return nil
}

// multistart trains networks of one scheme from many starts.
type multistart struct {
	job     *fit.Job
	problem train.Problem // on the sphere
	rng     *rand.Rand
}

func fitMemo(job *fit.Job) (*fit.Outcome, error) {
	// The sphere encloses the box [−1, 1]ᵈ, as the memo's does, and any row beyond it.
	squaredRadius := max(float64(job.Problem.Features()), math.Ceil(floats.Max(job.Problem.X.ColumnSquares())))
	lift := &models.Sphere{Map: models.Lift, Radius: math.Sqrt(squaredRadius)}
	rng := job.MemberStream(0)
	sample := job.Problem.Sample(rng, memoRows)
	m := multistart{job: job, problem: sample.WithX(lift.Apply(sample.X)), rng: rng}

	job.Progress.Start("Training", 1)
	trainNetwork := m.bestOfManyStarts
	if solverSetting.Choice(job) == "gradient" {
		trainNetwork = m.backpropagate
	}
	n, err := trainNetwork(memoCentres(job))
	if err != nil {
		return nil, err
	}
	job.Progress.Step(0, n, m.problem.ErrorOf(n), 1)

	noPrior := train.NewPrior(n.Inputs)
	noPrior.NoisePrecision = 1 / likelihood.LeastNoiseVariance
	residuals, err := train.EstimateResiduals(job.Context, n, m.problem, noPrior, rng)
	return &fit.Outcome{Network: n, Sphere: lift, Residuals: residuals}, err
}

// bestOfManyStarts also starts from the best network of one centre fewer, so that more centres never train worse.
func (m multistart) bestOfManyStarts(centres int) (models.Network, error) {
	tries := triesSetting.Int(m.job)
	starts := m.randomStarts(centres, tries)
	if centres > 2 && tries > 2 {
		smaller, err := m.race(m.randomStarts(centres-1, tries/2))
		if err != nil {
			return smaller, err
		}
		for range tries / 3 {
			added := m.randomCentre()
			starts = append(starts, smaller.With(added, dense.New(m.problem.Outputs(), added.Units)))
		}
	}
	return m.race(starts)
}

// entrant is a network in training.
type entrant struct {
	network models.Network
	solver  *optim.Solver
}

// race takes the starts through the heats, and returns the one with the least training error.
func (m multistart) race(starts []models.Network) (models.Network, error) {
	entrants := make([]entrant, len(starts))
	for i, n := range starts {
		solver := train.NewSolver(m.job.Context, n, m.problem)
		solver.ScaleDamping = true // with no prior, the weights differ by many powers of ten
		solver.Tolerance = memoTolerance
		entrants[i] = entrant{network: n, solver: solver}
	}
	effort := min(1, fullEffortWork/train.StepWork(starts[0], m.problem))
	for _, heat := range heats {
		steps := int(max(effort*heat.steps, leastHeatSteps))
		err := m.job.Parallel(len(entrants), func(i int) error {
			_, err := entrants[i].solver.Run(m.job.Context, steps)
			return err
		})
		if err != nil {
			return models.Network{}, err
		}
		slices.SortStableFunc(entrants, func(a, b entrant) int { return cmp.Compare(a.solver.Cost(), b.solver.Cost()) })
		entrants = entrants[:min(len(entrants), heat.leaders)]
	}
	winner := entrants[0]
	winner.network.SetParams(winner.solver.Params)
	return winner.network, nil
}

const (
	// Gradient descent takes maxGradientSteps, or as many as fit in maxGradientWork, in parameters × rows × steps.
	maxGradientSteps, maxGradientWork = 100_000, 300_000_000
	// startingRate is its learning rate, for the mean loss.
	startingRate = 2
)

// backpropagate is batch gradient descent from weights that are uniform in [−1, 1]. Its rate halves whenever the loss rises.
func (m multistart) backpropagate(centres int) (models.Network, error) {
	n := m.randomNetwork(centres)
	params := n.Params()
	for i := range params {
		params[i] = 2*m.rng.Float64() - 1
	}
	objective := train.NewObjective(m.job.Context, n, m.problem)
	gradient := make([]float64, len(params))
	rate := startingRate / m.problem.TotalWeight()
	lastLoss := math.Inf(1)
	for range min(maxGradientSteps, maxGradientWork/(n.Size()*m.problem.Rows())) {
		if m.job.Context.Err() != nil {
			return n, context.Cause(m.job.Context)
		}
		loss := objective.CostGradient(gradient, params)
		if loss > lastLoss {
			rate /= 2
		}
		lastLoss = loss
		floats.AddScaled(params, -rate, gradient)
	}
	n.SetParams(params)
	return n, nil
}
