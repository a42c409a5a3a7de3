package fit

import (
	"cmp"
	"context"
	"math/rand/v2"

	"basislab/internal/message"
	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/fit/train"
)

// Job is one fit in progress, as a recipe sees it.
type Job struct {
	// Context ends if the fit is cancelled, and carries its threads.
	Context  context.Context
	Problem  train.Problem
	Progress *Tracker
	Replay   *Recorder

	settings Settings
	seed     uint64
}

// Outcome is what a recipe finds, over the problem's features.
type Outcome struct {
	Network models.Network
	// Sphere, if not nil, maps the features before the network sees them.
	Sphere *models.Sphere
	// Path holds networks of falling size that could stand in for it.
	Path []models.Network
	// Residuals are those to expect on new rows, from which the interval is sized.
	// If they are needed and nil, the recipe is run again without some rows.
	Residuals []train.Residual
	// HoldsRows marks a method that puts its units on rows by design. Every other model is measured.
	HoldsRows bool
	// Interpolates marks such a network that has found no noise. Its interval is narrow at its centres, and wide between them.
	Interpolates bool
	Notes        []message.Note
}

// OutcomeOf returns that of a ridge fit. judged is the rows for which its LeftOut predicts.
func OutcomeOf(f train.RidgeFit, judged train.Problem) (*Outcome, error) {
	n, ok := f.ScoringNetwork(judged)
	if !ok {
		return nil, message.Errorf("this model is fitted by least squares, which does not suit such a target; hybrid does")
	}
	return &Outcome{Network: n, Residuals: judged.Residuals(f.LeftOut.Data)}, nil
}

// NewJob returns a job that reports to nobody. The settings must have passed [Recipe.Check].
func NewJob(ctx context.Context, p train.Problem, settings Settings, seed uint64) *Job {
	return &Job{
		Context:  ctx,
		Problem:  p,
		Progress: &Tracker{},
		Replay:   &Recorder{features: p.Features()},
		settings: settings,
		seed:     seed,
	}
}

// restart forgets the replay and the steps of a run that another takes the place of.
func (j *Job) restart() {
	j.Replay.Frames = nil
	j.Progress.forgetSteps()
}

// Stream names a sequence of random numbers. Each part of a fit has its own, so
// the order in which threads run changes nothing.
type Stream int

// The streams for choosing rows, for pruning and for the interval. The members' come after them.
const (
	FoldStream Stream = iota + 1
	PruneStream
	IntervalStream
	firstMemberStream
)

// Stream returns a generator at the start of a stream.
func (j *Job) Stream(s Stream) *rand.Rand {
	return rand.New(rand.NewPCG(j.seed, uint64(s))) //nolint:gosec // repeatable by design
}

// MemberStream returns a generator for one of the networks that the fit trains.
func (j *Job) MemberStream(member int) *rand.Rand {
	return j.Stream(firstMemberStream + Stream(member))
}

// Parallel calls work for 0, …, n−1 on the job's threads, and returns the first error.
func (j *Job) Parallel(n int, work func(i int) error) error {
	errs := make([]error, n)
	parallel.Each(j.Context, n, func(i int) { errs[i] = work(i) })
	return cmp.Or(errs...)
}
