package radial

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models/fit"
	"basislab/models/fit/kernel"
	"basislab/models/fit/train"
)

// A simulator or a formula gives the same answer for the same inputs. A Gaussian process
// that passes through such runs is far more accurate between them than any small network.

const (
	// Fewer than leastRuns, or than runsPerFeature for each feature, can be passed through whatever their noise.
	leastRuns, runsPerFeature = 10, 3
	// mostRuns bounds the units. A larger table gives a sample.
	mostRuns = 1500
	// A table of more than learningRuns is first tested on screeningRuns, which is quick, and ends the matter for most.
	screeningRuns, learningRuns = 120, 400
	// mostScreeningError, of the target's variance, is more than the other rows could make up for.
	mostScreeningError = 0.3
	// runSteps bounds those of each search for the kernel, and hopefulRidge is where it starts.
	runSteps, hopefulRidge = 40, 1e-6
	// leastSearchGain, in nats, ends a search early.
	leastSearchGain = 0.01
	// mostNoiseShare bounds the part of the leave-one-out error, less its edgeRuns, that the kernel may take for noise.
	mostNoiseShare, edgeRuns = 0.6, 2
	// Noise could hide in an error above mostRunError, of the target's variance, and hardly in one below plainRunError.
	mostRunError, plainRunError = 0.1, 1e-3
	// Between them, the rows must be leastNats likelier without noise than with noise that makes rivalNoiseShare of it.
	leastNats, rivalNoiseShare = 2, 0.3
)

// WithoutNoise returns the Gaussian process that passes through the rows, or nil unless they show that they have no noise.
func WithoutNoise(job *fit.Job) (*fit.Outcome, error) {
	p := job.Problem
	if !p.Likelihood.IsLeastSquares() || p.Weights != nil || p.Groups != nil {
		return nil, nil
	}
	rng := job.Stream(fit.FoldStream)
	runs, ok := distinctRuns(p.Sample(rng, mostRuns))
	if !ok || min(runs.Rows(), learningRuns) < max(leastRuns, runsPerFeature*p.Features()) {
		return nil, nil
	}

	k := roundKernel(runs.X, hopefulRidge)
	if runs.Rows() > screeningRuns {
		screening := trialOn(job, runs.Sample(rng, screeningRuns), k)
		if screening.showsNoise() || screening.leftOutError > mostScreeningError {
			return nil, job.Context.Err()
		}
	}
	learned := trialOn(job, runs.Sample(rng, learningRuns), k)
	if !learned.showsNoNoise(job) {
		return nil, job.Context.Err()
	}
	best := posteriorMean(sitesOf(runs), learned.Kernel)
	if !best.Solved() {
		return nil, nil
	}
	outcome, err := outcomeOnRows(best, runs)
	if err != nil {
		return nil, err
	}
	outcome.Interpolates = true
	return outcome, job.Context.Err()
}

// distinctRuns leaves out the rows that repeat another. It fails if two have the same inputs and different targets.
func distinctRuns(p train.Problem) (train.Problem, bool) {
	s := sitesOf(p)
	firstRows := map[int]int{}
	var distinct []int
	for r, site := range s.ofRow {
		first, found := firstRows[site]
		if !found {
			firstRows[site] = r
			distinct = append(distinct, r)
		} else if p.Y.At(0, first) != p.Y.At(0, r) {
			return p, false
		}
	}
	return p.WithRows(distinct), true
}

// trial is the likeliest kernel for some runs.
type trial struct {
	kernel.Learned
	runs train.Problem
	// leftOutError is the mean squared leave-one-out error. It is infinite if the system cannot be solved.
	leftOutError float64
	// innerError is that without the worst runs. Those lie at the edge, where a curve misses whatever the noise.
	innerError float64
}

func trialOn(job *fit.Job, runs train.Problem, start kernel.Kernel) trial {
	search := kernel.Search{Start: start, Steps: runSteps, LeastGain: leastSearchGain, LeastRidge: leastRidge}
	learned, _ := search.Learn(job.Context, runs) // the caller looks at the context
	t := trial{Learned: learned, runs: runs, leftOutError: math.Inf(1), innerError: math.Inf(1)}
	f := posteriorMean(sitesOf(runs), t.Kernel)
	if f.Solved() {
		t.leftOutError = f.Risk / float64(runs.Rows())
		squares := floats.SubTo(make([]float64, runs.Rows()), f.LeftOut.Data, runs.Y.Data)
		floats.Mul(squares, squares)
		slices.Sort(squares)
		t.innerError = stat.Mean(squares[:len(squares)-edgeRuns], nil)
	}
	return t
}

// showsNoise reports whether noise explains most of the left-out error. Without any, the kernel
// still takes some of the function's finest detail for noise.
func (t trial) showsNoise() bool {
	noise := (t.Ridge - leastRidge) * t.Signal
	return noise > mostNoiseShare*t.innerError
}

func (t trial) showsNoNoise(job *fit.Job) bool {
	if t.showsNoise() || t.leftOutError > mostRunError {
		return false
	}
	return t.leftOutError < plainRunError || t.beatsNoise(job)
}

// beatsNoise is a likelihood ratio test against the best kernel that has clear noise.
func (t trial) beatsNoise(job *fit.Job) bool {
	rival := kernel.Search{Start: t.Kernel, Steps: runSteps, LeastGain: leastSearchGain}
	rival.LeastRidge = rivalNoiseShare * t.leftOutError / t.Signal
	noisy, _ := rival.Learn(job.Context, t.runs)
	return noisy.Loss-t.Loss >= leastNats
}
