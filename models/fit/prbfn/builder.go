package prbfn

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/optim"
	"basislab/models/regions"
	"basislab/models/unit"
)

// rules are the steps that differ between a regression and classes.
type rules interface {
	// checkSize refuses a problem whose regions could not be split.
	checkSize(p train.Problem) error
	defaultPruning() string
	// defaultUnits is the size at which growth ends.
	defaultUnits(p train.Problem) int
	startingPrior(features int) train.Prior

	// split proposes how to divide some rows, and describeSplit says so in words.
	split(p train.Problem, rows []int) regions.Split
	describeSplit(p train.Problem, s regions.Split, region, shed string) string
	// startingPoints are where a region's candidate units are put.
	startingPoints(region train.Problem) [][]float64
	// typingTarget is what those candidates are to explain, at the columns of x. typingMeasure says how that is scored.
	typingTarget(p, region train.Problem) (x dense.Matrix, target []float64)
	typingMeasure() string

	// logLikelihood is that of so many rows with some mean error, less its constant.
	logLikelihood(meanError, rows float64) float64
	// noisePrecision is that of a trained network. The weight decay is relative to it.
	noisePrecision(p train.Problem, n models.Network) float64
}

// builder constructs one network.
type builder struct {
	variant
	rules
	job     *fit.Job
	rng     *rand.Rand
	pruning string

	problem train.Problem
	network models.Network
	prior   train.Prior
	// trainedUnits is the network's size at its last training.
	trainedUnits int
}

func newBuilder(job *fit.Job, v variant) *builder {
	b := &builder{variant: v, job: job, rng: job.MemberStream(0), pruning: pruningSetting.Choice(job)}
	if job.Problem.Classes() > 0 {
		b.rules = classification{}
	} else {
		b.rules = regression{bayesian: v.bayesian, typing: typingSetting.Choice(job)}
	}
	if b.pruning == pruneByDefault {
		b.pruning = b.defaultPruning()
	}
	if radiiSetting.Choice(job) == "one" {
		b.kinds = slices.Clone(v.kinds)
		b.kinds[slices.Index(b.kinds, unit.Gaussian)] = unit.RoundGaussian
	}
	return b
}

// maxHessianSide bounds the square matrices that the method inverts, at 134 MB each.
const maxHessianSide = 4096

// checkSize refuses a table on which the splits, or the pruning, would need too large a matrix.
func (b *builder) checkSize() error {
	p := b.job.Problem
	if err := b.rules.checkSize(p); err != nil {
		return err
	}
	unitSize := 0
	for _, kind := range b.kinds {
		unitSize = max(unitSize, len(unit.ZeroBlock(kind, 1, p.Features()).Params)+p.Outputs())
	}
	size := unitSize * b.mostUnits()
	if b.pruning != pruneNothing && size > maxHessianSide {
		const text = "prunes %d parameters at most, and this one could have %d; set fewer units, or pruning to none"
		return message.Errorf(text, maxHessianSide, size)
	}
	return nil
}

// usualUnits is where growth ends, unless the rows or the classes call for another size.
const usualUnits = 20

func (b *builder) mostUnits() int {
	units := unitsSetting.Int(b.job)
	if units == 0 {
		return b.defaultUnits(b.job.Problem)
	}
	return units
}

// The Levenberg-Marquardt steps after each change to the network, and at the end.
const changeSteps, finalSteps = 20, 60

func (b *builder) build() (*fit.Outcome, error) {
	b.problem = b.job.Problem.Sample(b.rng, train.SearchRows)
	b.prior = b.startingPrior(b.problem.Features())
	b.network = models.NewNetwork(b.problem.Features(), b.problem.Outputs())
	b.network.Bias = b.problem.ConstantScores()

	b.job.Progress.Start("Splitting regions", 1)
	if err := b.grow(); err != nil {
		return nil, err
	}
	if b.pruning != pruneNothing {
		b.job.Progress.Advance("Pruning", fit.MembersShare)
		if err := b.prune(); err != nil {
			return nil, err
		}
	}

	b.problem = b.job.Problem.Sample(b.rng, train.TrainingRows)
	if err := b.train(b.network, finalSteps); err != nil {
		return nil, err
	}
	b.record("train", &b.network, "All weights, centres and radii are trained together.")
	if b.network.Size() > train.MaxLeverageSize {
		return &fit.Outcome{Network: b.network}, nil
	}
	residuals, err := train.LeaveOneOut(b.job.Context, b.network, b.problem, b.solverAt(b.network))
	return &fit.Outcome{Network: b.network, Residuals: residuals}, err
}

func (b *builder) record(kind string, n *models.Network, format string, args ...any) {
	b.job.Replay.Record(fit.Frame{Kind: kind, Text: fmt.Sprintf(format, args...), Network: n})
}

// pinned is the penalty that holds a pruned weight at zero.
const pinned = 1e14

// penaltiesOf gives a mild decay to every weight that is not pruned. On a Gaussian's
// 1/radius it is Cohen and Intrator's penalty on small radii, which keeps them from collapsing.
func (b *builder) penaltiesOf(n models.Network) []float64 {
	penalties := b.prior.Penalties(n)
	params := n.Params()
	for i, slot := range n.Slots() {
		if slot.Role == unit.Sensitivity && params[i] == 0 {
			penalties[i] = pinned
		}
	}
	return penalties
}

func (b *builder) solverAt(n models.Network) *optim.Solver {
	solver := train.NewSolver(b.job.Context, n, b.problem)
	solver.Penalty = b.penaltiesOf(n)
	solver.Tolerance = train.Tolerance(b.problem) / 4 // tighter than usual, since the tests compare two minima
	return solver
}

// descentStepsPerStep is how many steps of L-BFGS stand in for one of Levenberg-Marquardt.
const descentStepsPerStep = 6

// train trains n in place, leaves its pruned weights at zero, and estimates the noise again.
func (b *builder) train(n models.Network, steps int) error {
	var penalties []float64
	if train.NewtonPays(n, b.problem) {
		solver := b.solverAt(n)
		penalties = solver.Penalty
		if _, err := solver.Run(b.job.Context, steps); err != nil {
			return err
		}
		n.SetParams(solver.Params)
	} else {
		penalties = b.penaltiesOf(n)
		descent := train.Descent{Steps: descentStepsPerStep * steps, Penalties: penalties}
		if err := descent.Run(b.job.Context, n, b.problem); err != nil {
			return err
		}
	}

	params := n.Params()
	for i, penalty := range penalties {
		if penalty == pinned {
			params[i] = 0
		}
	}
	n.SetParams(params)
	b.prior.NoisePrecision = b.noisePrecision(b.problem, n)
	return nil
}
