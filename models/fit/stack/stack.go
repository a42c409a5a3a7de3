package stack

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/cluster"
	"basislab/models/fit/kernel"
	"basislab/models/fit/train"
)

// Stack is a weighted sum of the scores of several families of models.
type Stack struct {
	// Rows are those that it trained on: the job's, or a sample of a large table.
	Rows train.Problem
	// Held is the targets of the rows that some fold held out, and HeldScores the stack's scores for them.
	Held       train.Problem
	HeldScores dense.Matrix
	// Error is the mean error of those scores, with any outliers drawn in.
	Error float64
	// Line is the linear member, which may be delivered in the stack's place.
	Line Line
	// Grown lists the networks that were grown unit by unit, which are small, and GrownError
	// is their mean error on the held rows. Classes have none.
	Grown      []models.Network
	GrownError float64

	families []family
	weights  []float64
}

// scorer is a trained model of any kind.
type scorer interface {
	Evaluate(x dense.Matrix) dense.Matrix
}

// family is some models of one kind, whose scores are averaged.
type family struct {
	members []scorer
	// heldScores holds, fold after fold, the scores for the held rows by a model that had not seen them.
	heldScores dense.Matrix
}

// Fit trains each family on so many folds, and weighs them. Its only error is that of the job's context.
func Fit(job *fit.Job, folds int) (*Stack, error) {
	return fitWith(newDesign(job, folds), trainAllFamilies)
}

// Sketch is [Fit] with only the line and the Gaussian process, in a fraction of the time.
func Sketch(job *fit.Job, folds int) (*Stack, error) {
	return fitWith(newDesign(job, folds), trainQuickFamilies)
}

func fitWith(d *design, trainFamilies func(*design) ([]family, error)) (*Stack, error) {
	if len(d.folds) == 0 {
		return lineAlone(d)
	}
	d.job.Progress.Start("Training networks, trees and a Gaussian process", networkFamilies*len(d.folds))
	families, err := trainFamilies(d)
	if err != nil {
		return nil, err
	}
	s := &Stack{Rows: d.rows, Held: d.originalHeld, families: families, weights: weigh(d.held, families)}
	s.HeldScores = mixHeldScores(families, s.weights)
	s.Error = d.held.MeanError(s.HeldScores)
	if curve, ok := kernel.CleanCurve(d.job.Context, d.rows); ok {
		s.follow(d, curve)
	}
	s.Line = d.line
	s.Line.Error = d.held.MeanError(d.line.HeldScores)
	if d.grown.members != nil {
		s.Grown = d.grown.networks()
		s.GrownError = d.held.MeanError(d.grown.heldScores)
	}
	return s, nil
}

func trainQuickFamilies(d *design) ([]family, error) {
	lines, err := fitLines(d)
	if err != nil {
		return nil, err
	}
	if err := d.learnKernel(cluster.Euclidean(d.rows.Features())); err != nil {
		return nil, err
	}
	return []family{lines, fitProcesses(d)}, d.job.Context.Err()
}

// trainFirstFamilies trains those from which the rest learn the outliers, the noise and the inputs that matter.
func trainFirstFamilies(d *design) ([]family, error) {
	var families []family
	if d.rows.IsNumber() {
		grown, err := growNetworks(d)
		if err != nil {
			return nil, err
		}
		d.grown = grown
		d.winsorise(grown)
		families = append(families, grown)
	}
	lines, err := fitLines(d)
	return append(families, lines), err
}

func trainAllFamilies(d *design) ([]family, error) {
	families, err := trainFirstFamilies(d)
	if err != nil {
		return nil, err
	}
	d.estimateNoise(families)
	trainers := []func(*design) family{boostTrees, fitProcesses, func(d *design) family { return trainWideNetworks(d, sigmoids) }}
	metric := cluster.Euclidean(d.rows.Features())
	if d.rows.IsNumber() {
		grown := d.grown.networks()
		metric = MetricOf(relevanceTo(grown, slices.Repeat([]float64{1}, len(grown)), d.rows.X), d.rows.X)
	} else {
		trainers = append(trainers, func(d *design) family { return trainWideNetworks(d, prototypes) })
	}
	if err := d.learnKernel(metric); err != nil {
		return nil, err
	}
	others := make([]family, len(trainers))
	parallel.Each(d.job.Context, len(trainers), func(i int) { others[i] = trainers[i](d) })
	return append(families, others...), d.job.Context.Err()
}

// Evaluate returns the stack's scores at each column of x.
func (s *Stack) Evaluate(x dense.Matrix) dense.Matrix {
	scores := dense.New(s.Rows.Outputs(), x.Cols)
	for i, f := range s.families {
		if s.weights[i] > 0 {
			floats.AddScaled(scores.Data, s.weights[i], f.evaluate(x).Data)
		}
	}
	return scores
}

func (f family) evaluate(x dense.Matrix) dense.Matrix {
	mean := f.members[0].Evaluate(x)
	for _, m := range f.members[1:] {
		floats.Add(mean.Data, m.Evaluate(x).Data)
	}
	floats.Scale(1/float64(len(f.members)), mean.Data)
	return mean
}

// Networks returns the members that are networks, each with its weight in the stack, which may be 0.
func (s *Stack) Networks() (networks []models.Network, weights []float64) {
	for i, f := range s.families {
		for _, n := range f.networks() {
			networks = append(networks, n)
			weights = append(weights, s.weights[i]/float64(len(f.members)))
		}
	}
	return networks, weights
}

func (f family) networks() (networks []models.Network) {
	for _, m := range f.members {
		if n, ok := m.(models.Network); ok {
			networks = append(networks, n)
		}
	}
	return networks
}
