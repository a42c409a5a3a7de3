package stack

import (
	"math/rand/v2"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/kernel"
	"basislab/models/fit/train"
)

// design is the rows and the folds that all the families share, with what the first of them find out for the rest.
type design struct {
	job    *fit.Job
	rows   train.Problem
	splits []train.Split
	folds  []train.Fold
	// held has the targets of all the folds' held rows, fold after fold. originalHeld is that before any is winsorised.
	held, originalHeld train.Problem

	grown family
	line  Line
	// foldLines holds the line of each fold's training rows.
	foldLines []scorer
	kernel    kernel.Kernel
	// noisePrecision is that of the target, or 1 for classes.
	noisePrecision float64
	// scales is a factor for each feature, under which the distances between rows mean the most.
	scales []float64
}

// newDesign deals the rows into folds. There are none if the rows are too few to hold any out.
func newDesign(job *fit.Job, count int) *design {
	rng := job.Stream(fit.FoldStream)
	rows := min(mostRows, max(mostCells/job.Problem.Features(), leastSampledRows))
	d := &design{job: job, rows: job.Problem.Sample(rng, rows)}
	if d.rows.Rows() < leastRows {
		return d
	}
	d.splits = splitsOf(d.rows, count, rng)
	if len(d.splits) == 0 { // no class has enough groups to spare one
		ungrouped := d.rows
		ungrouped.Groups = nil
		d.splits = splitsOf(ungrouped, count, rng)
	}
	d.deal()
	d.originalHeld = d.held
	return d
}

// splitsOf returns about so many splits, each of which holds some rows out.
func splitsOf(p train.Problem, count int, rng *rand.Rand) []train.Split {
	switch {
	case p.Rows() < fewRows:
		count *= fewRowsFactor
	case p.Rows() > manyRows:
		count = (count + 1) / 2
	}
	parts := max(count, leastParts, p.Rows()/mostHeldRows)
	var splits []train.Split
	for _, split := range p.StratifiedSplits(rng, parts, count) {
		if len(split.Held) > 0 {
			splits = append(splits, split)
		}
	}
	return splits
}

// deal makes the folds of the present rows.
func (d *design) deal() {
	d.folds = nil
	var heldRows []int
	for _, split := range d.splits {
		d.folds = append(d.folds, d.rows.Fold(split))
		heldRows = append(heldRows, split.Held...)
	}
	d.held = d.rows.WithFeatures(nil).WithRows(heldRows)
}

// winsorise draws the outlying targets in towards a family's scores.
func (d *design) winsorise(f family) {
	if d.rows.IsNumber() {
		d.rows = d.rows.Winsorised(f.evaluate(d.rows.X))
		d.deal()
	}
}

// estimateNoise sets the noise precision from the best of some families.
func (d *design) estimateNoise(families []family) {
	for _, f := range families {
		loss := d.held.Loss(d.held.Predictions(f.heldScores))
		d.noisePrecision = max(d.noisePrecision, d.held.Likelihood.NoisePrecision(loss, d.held.TotalWeight()))
	}
}

// scoreHeldRows returns the scores for each fold's held rows by the model that was trained on that fold.
func (d *design) scoreHeldRows(ofFolds []scorer) dense.Matrix {
	scores := make([]dense.Matrix, len(ofFolds))
	for i, m := range ofFolds {
		scores[i] = m.Evaluate(d.folds[i].Held.X)
	}
	return sideBySide(scores)
}

func sideBySide(parts []dense.Matrix) dense.Matrix {
	whole := parts[0]
	for _, part := range parts[1:] {
		whole = whole.Beside(part)
	}
	return whole
}

// report tells of a network's progress, unless the fit has been cancelled. done is its own, from 0 to 1.
func (d *design) report(member int, n models.Network, trainingError, done float64) {
	if d.job.Context.Err() == nil {
		d.job.Progress.Step(member, n, trainingError, done*ProgressShare/fit.MembersShare)
	}
}

// Each family draws from streams of its own, one for each fold.
const (
	firstNetworkStream = iota
	secondNetworkStream
	treeStream
	kernelStream
	lineStream
	streamsPerFold
)

func (d *design) stream(family, fold int) *rand.Rand {
	return d.job.MemberStream(fold*streamsPerFold + family)
}
