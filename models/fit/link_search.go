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
	"basislab/models/fit/features"
	"basislab/models/fit/train"
)

// A link is chosen by how well it explains left-out rows, in the mean and in the scatter. A quick model, the sketch,
// screens the links. Only where it leaves a doubt is the recipe's own, closer sketch fitted with the best of them and with none.

const (
	// leastSearchRows is what it takes to tell one link from another.
	leastSearchRows = 20
	// A link must gain leastLinkGain nats on the identity, a likelihood ratio of 20,
	// and leastLinkGainPerRow, which is like errors that are 3% smaller.
	leastLinkGain, leastLinkGainPerRow = 3, 0.03
	// Its squared error, which is the score that users are shown, must be the lower too. On a target whose typical
	// error is noisyShare of the prediction that comparison is mostly luck, and may fail by noisyErrorExcess standard errors.
	noisyShare, noisyErrorExcess = 0.25, 1.5
	// A gain of decisiveGain for each row settles the matter, if the typical error is at least decisiveShare of the
	// prediction. On such a target a fit with no link spends its units on the largest values, and its
	// leave-one-out errors flatter it. With less noise the gain may be one of shape alone.
	decisiveGain, decisiveShare = 0.25, 0.15
	// Up to mostSparseRuns of a simulator may look that noisy, because they are far apart. Only the fit with no link can tell.
	mostSparseRuns = 120
	// mostSparseMean bounds the mean of a sparse count.
	mostSparseMean = 2
	// comparisonRows bounds the sample on which the recipe compares links.
	comparisonRows = train.SearchRows / 2
)

// fitBestLink fits a task, which has its limits and no link, with the link that its rows clearly favour, if any.
func (r *Recipe) fitBestLink(ctx context.Context, plain Task, settings Settings) (*Fitted, error) {
	if plain.Target.Floor != nil && isSparseCount(plain.Y) {
		// So few events can rarely prove a link, and least squares would give each a unit of its own.
		return r.fitSettled(ctx, plain.possibleLinks()[0], settings)
	}
	best, screenedGain := screenLinks(ctx, plain)
	if best == nil {
		return r.fitSettled(ctx, plain, settings)
	}
	const comparisonShare = 0.2 // of the progress bar
	sample := plain.sample(comparisonRows).reporting(0, comparisonShare)
	isBetter, err := r.linkIsBetter(ctx, sample, sample.withLink(best.Link, best.Family), screenedGain, settings)
	if err != nil {
		return nil, err
	}
	chosen := plain
	if isBetter {
		chosen = plain.withLink(best.Link, best.Family)
	}
	return r.fitSettled(ctx, chosen.reporting(comparisonShare, 1), settings)
}

// linkIsBetter reports whether the recipe's sketch of the linked task is clearly better than that of the plain one.
func (r *Recipe) linkIsBetter(ctx context.Context, plain, linked Task, screenedGain float64, settings Settings) (bool, error) {
	const half = 0.5
	quick := &Recipe{Name: r.Name, Scaling: r.Scaling, Train: r.Sketch}
	withLink, err := quick.fitSettled(ctx, linked.reporting(0, half), settings)
	if err != nil {
		return false, err
	}
	linkedTrial := newTrial(linked, withLink.Model.TrainedTarget(), withLink.residuals)
	isDecisive := linkedTrial.isDecisive(screenedGain)
	if isDecisive && len(plain.Y) > mostSparseRuns {
		return true, nil
	}
	without, err := quick.fitSettled(ctx, plain.reporting(half, 1), settings)
	if err != nil {
		return false, err
	}
	if isDecisive && !without.interpolates {
		return true, nil
	}
	return linkedTrial.beats(newTrial(plain, without.Model.Target, without.residuals)), nil
}

// beats reports whether a link's trial is clearly better than that of the identity.
func (t trial) beats(identity trial) bool {
	gain := t.logDensity - identity.logDensity
	if gain < leastLinkGainPerRow || gain*float64(len(t.errors)) < leastLinkGain {
		return false
	}
	mostExcess := 0.0
	if t.typicalShare >= noisyShare {
		mostExcess = noisyErrorExcess
	}
	return t.isDecisive(gain) || t.errorExcess(identity) <= mostExcess
}

func (t trial) isDecisive(gain float64) bool {
	return gain >= decisiveGain && t.typicalShare >= decisiveShare
}

// isCount reports whether a target with a floor is whole numbers, of which some are 0.
func isCount(y []float64) bool {
	isFraction := func(v float64) bool { return v != math.Trunc(v) }
	return slices.Contains(y, 0) && !slices.ContainsFunc(y, isFraction)
}

// isSparseCount reports whether it is mostly zeros, and has a small mean.
func isSparseCount(y []float64) bool {
	zeros := floats.Count(func(v float64) bool { return v == 0 }, y)
	return isCount(y) && 2*zeros > len(y) && stat.Mean(y, nil) <= mostSparseMean
}

// screenLinks returns the target under the link whose sketch is best, and its gain
// for each row. It returns nil unless that gain is large, or the sketch beats the one without a link.
func screenLinks(ctx context.Context, plain Task) (best *models.Variable, gain float64) {
	if plain.Target.Floor == nil || len(plain.Y) < leastSearchRows {
		return nil, 0
	}
	// A fault in the rows is left for the fit itself to report.
	identity, err := sketch(ctx, plain)
	if err != nil {
		return nil, 0
	}
	linked, err := bestSketch(ctx, plain.possibleLinks())
	if err != nil {
		return nil, 0
	}
	gain = linked.logDensity - identity.logDensity
	if gain < decisiveGain && !linked.beats(identity) {
		return nil, 0
	}
	return &linked.task.Target, gain
}

// possibleLinks returns the task, which has a floor, under each link that its values can take.
func (t Task) possibleLinks() []Task {
	links := t.logLinks()
	if t.Target.Ceiling == nil {
		return links
	}
	logit := t.withLink(models.LogitLink, models.Binomial)
	if floats.Max(t.Y) > *t.Target.Ceiling/2 { // a logarithm takes no notice of the ceiling
		return []Task{logit}
	}
	// Far below its ceiling the binomial family is Poisson's, which it replaces.
	links[0] = logit
	return links
}

// logLinks returns the task under the log link: in Poisson's family and, if it has no zero, by its logarithm.
func (t Task) logLinks() []Task {
	links := []Task{t.withLink(models.LogLink, models.Poisson)}
	if floats.Min(t.Y) > 0 {
		links = append(links, t.withLink(models.LogLink, ""))
	}
	return links
}

// bestSketch returns the trial with the highest density.
func bestSketch(ctx context.Context, tasks []Task) (trial, error) {
	var best trial
	for i, task := range tasks {
		next, err := sketch(ctx, task)
		if err != nil {
			return trial{}, err
		}
		if i == 0 || next.logDensity > best.logDensity {
			best = next
		}
	}
	return best, nil
}

// withBestLogLink gives a positive target the log link, in the family that its rows favour.
func withBestLogLink(ctx context.Context, task Task) Task {
	if len(task.Y) >= leastSearchRows {
		best, err := bestSketch(ctx, task.logLinks())
		if err == nil {
			return task.withLink(models.LogLink, best.task.Target.Family)
		}
	}
	return task.withLink(models.LogLink, "")
}

// reporting returns the task with its progress squeezed into a part of the bar.
func (t Task) reporting(from, to float64) Task {
	report := t.Report
	if report != nil {
		t.Report = func(p Progress) {
			p.Fraction = from + (to-from)*p.Fraction
			report(p)
		}
	}
	return t
}

// sample returns the task of at most n rows, drawn at random. Each call draws the same.
func (t Task) sample(n int) Task {
	if len(t.Y) <= n {
		return t
	}
	return t.WithRows(dense.Sample(t.linkStream(), len(t.Y), n))
}

func (t Task) linkStream() *rand.Rand { return (&Job{seed: t.Seed}).Stream(FoldStream) }

func (t Task) rows() features.Rows {
	return features.Rows{Inputs: t.Inputs, Target: t.Target, Raw: t.Raw, Y: t.Y, Sampling: t.Sampling}
}
