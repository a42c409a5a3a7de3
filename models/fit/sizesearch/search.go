// Package sizesearch serves the recipes that place all their units at once, and
// then train every weight. A recipe supplies a [Starter]. search.go tries it at
// several sizes, and fixed_size.go trains the network of one size.
package sizesearch

import (
	"math/rand/v2"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// Starter places so many units among a problem's rows, before any training.
type Starter func(job *fit.Job, p train.Problem, units int, rng *rand.Rand) []unit.Block

// Train is a recipe's Train: [Search] on the job's problem, with its setting [fit.Units].
func (start Starter) Train(job *fit.Job) (*fit.Outcome, error) {
	return Search(job, job.Problem, fit.Units.Int(job), start)
}

// searchedSizes double, so that the last one tried takes most of the time.
var searchedSizes = []int{2, 4, 8, 16, 32}

const (
	// surelyTriedSize is the last that does not end the search by losing. So small a network may lose by a bad start.
	surelyTriedSize = 4
	// Too many classes for the evidence get unitsPerClass each, up to maxClassUnits, with no search.
	unitsPerClass, maxClassUnits = 3, 100
)

// allRowsBudget allows few steps, since the network starts near its minimum.
var allRowsBudget = train.Budget{Work: 2e10, LeastSteps: 3, MostSteps: 15}

// Search trains the units that start places. If units is 0, it doubles their
// number for as long as the estimated risk falls. On a large table the search
// sees a sample, and its winner sees more.
func Search(job *fit.Job, p train.Problem, units int, start Starter) (*fit.Outcome, error) {
	rng := job.MemberStream(0)
	return searchSample(job, p.Sample(rng, train.TrainingRows), units, start, rng)
}

// SearchOnSphere is [Search] on the job's features, lifted onto a sphere that encloses every row.
func SearchOnSphere(job *fit.Job, units int, start Starter) (*fit.Outcome, error) {
	rng := job.MemberStream(0)
	lift := models.SphereAround(job.Problem.X)
	p := job.Problem.Sample(rng, train.TrainingRows)
	outcome, err := searchSample(job, p.WithX(lift.Apply(p.X)), units, start, rng)
	if err != nil {
		return nil, err
	}
	outcome.Sphere = lift
	return outcome, nil
}

// searchSample takes the rows on which the winner is to be trained.
func searchSample(job *fit.Job, p train.Problem, units int, start Starter, rng *rand.Rand) (*fit.Outcome, error) {
	sample := p
	if !p.HasManyClasses() {
		sample = p.Sample(job.Stream(fit.PruneStream), train.SearchRows)
	}
	best, err := bestSize(job, sample, sizesToTry(p, units), func(units int) models.Network {
		return models.NewNetwork(p.Features(), p.Outputs(), start(job, p, units, rng)...)
	})
	if err != nil {
		return nil, err
	}

	outcome := &fit.Outcome{Network: best.Network}
	switch {
	case sample.Rows() < p.Rows():
		if err := train.Refine(job.Context, best.Network, p, best.Prior, allRowsBudget.Steps(best.Network, p)); err != nil {
			return nil, err
		}
		outcome.Residuals, err = train.EstimateResiduals(job.Context, best.Network, p, best.Prior, job.Stream(fit.IntervalStream))
	case train.NewtonPays(best.Network, p):
		outcome.Residuals, err = best.LeaveOneOut(job.Context)
	default: // the descent stops short of the minimum, where leverages would hold
		outcome.Residuals = train.MeanLeverageResiduals(best.Network, p, job.Stream(fit.IntervalStream))
	}
	return outcome, err
}

func sizesToTry(p train.Problem, units int) []int {
	switch {
	case units > 0:
		return []int{units}
	case p.HasManyClasses():
		return []int{min(unitsPerClass*p.Classes(), maxClassUnits)}
	}
	return searchedSizes
}

// bestSize returns the trained network with the least risk. Only its training stays in the replay.
func bestSize(job *fit.Job, p train.Problem, sizes []int, untrained func(units int) models.Network) (*train.Trainer, error) {
	job.Progress.Start("Training", len(sizes))
	var best *train.Trainer
	for member, size := range sizes {
		n := untrained(size)
		if best != nil && !train.NewtonPays(n, p) { // it would have no estimate of its risk
			break
		}
		earlierFrames := len(job.Replay.Frames)
		trained, err := trainFixedSize(job, member, p, n)
		if err != nil {
			return nil, err
		}
		if best == nil || trained.Risk() < best.Risk() {
			best = trained
			job.Replay.Frames = job.Replay.Frames[earlierFrames:]
			continue
		}
		job.Replay.Frames = job.Replay.Frames[:earlierFrames]
		if size > surelyTriedSize {
			break
		}
	}
	return best, nil
}

// maxPairedFeatures bounds the recipes that have a weight for each pair of features.
const maxPairedFeatures = 64

// LimitPairs is the Limit of such a recipe.
func LimitPairs(job *fit.Job) error {
	if job.Problem.Features() > maxPairedFeatures {
		const text = "has a weight for each pair of features, and takes %d of them at most, not %d"
		return message.Errorf(text, maxPairedFeatures, job.Problem.Features())
	}
	return nil
}
