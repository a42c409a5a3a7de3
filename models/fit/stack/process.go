package stack

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/internal/parallel"
	"basislab/models/dense"
	"basislab/models/fit/cluster"
	"basislab/models/fit/kernel"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

// learnKernel sets the kernel of the Gaussian processes, and the features' scales. guess is a first metric.
func (d *design) learnKernel(guess []float64) error {
	sample := asLeastSquares(d.rows.Sample(d.stream(kernelStream, 0), kernelRows), d.line.Network)
	search := numberSearch
	if sample.Classes() > 0 {
		search = classSearch
	}
	meanWeight := sample.TotalWeight() / float64(sample.Rows())
	leastLoss := math.Inf(1)
	for _, scales := range candidateScales(d.rows) {
		metric := cluster.Normalised(sample.X, floats.MulTo(make([]float64, len(guess)), guess, scales))
		floats.Scale(kernelSharpness, metric)
		search.Start = kernel.Kernel{Shape: kernel.Rough, Metric: metric, Ridge: startingKernelRidge * meanWeight}
		learned, err := search.Learn(d.job.Context, sample)
		if err != nil {
			return err
		}
		if d.scales == nil || learned.Loss < leastLoss-sharedScaleNats {
			d.kernel = learned.Kernel
			d.scales = scales
			leastLoss = learned.Loss
		}
	}
	if sample.Classes() > 0 {
		return nil
	}
	return d.preferSmooth(sample, leastLoss)
}

// preferSmooth takes the smooth shape in place of the rough one, which has some loss, if that makes the rows likelier.
func (d *design) preferSmooth(sample train.Problem, roughLoss float64) error {
	search := smoothSearch
	metric := dense.Scaled(smoothSharpness, d.kernel.Metric)
	search.Start = kernel.Kernel{Shape: kernel.Smooth, Metric: metric, Ridge: d.kernel.Ridge}
	smooth, err := search.Learn(d.job.Context, sample)
	if smooth.Loss < roughLoss-smoothNats {
		d.kernel = smooth.Kernel
	}
	return err
}

// candidateScales weighs the standardised features equally and, if
// they may be one kind of measurement, also as they are in the user's units.
func candidateScales(p train.Problem) [][]float64 {
	candidates := [][]float64{cluster.Euclidean(p.Features())}
	if p.Features() < leastSharingFeatures || slices.Contains(p.Scales, 0) {
		return candidates
	}
	typical := slices.Sorted(slices.Values(p.Scales))[p.Features()/2]
	if slices.Max(p.Scales) > mostScaleRatio*typical {
		return candidates
	}
	rootMeanSquare := floats.Norm(p.Scales, 2) / math.Sqrt(float64(p.Features()))
	return append(candidates, dense.Scaled(1/rootMeanSquare, p.Scales))
}

// asLeastSquares returns rows whose labels a Gaussian process can fit:
// the classes' indicators, or a number on the scale of its scores, about a line that has seen no other rows.
func asLeastSquares(p train.Problem, line scorer) train.Problem {
	if p.IsNumber() {
		return p.Linearised(line.Evaluate(p.X))
	}
	return p
}

// fitProcesses fits a Gaussian process to each fold, which finds many weak and smooth
// effects. If one process can take all the rows, it stands in for those of the folds.
func fitProcesses(d *design) family {
	var problems []train.Problem
	for i, fold := range d.folds {
		sample := fold.Train.Sample(d.stream(kernelStream, i), mostProcessRows)
		problems = append(problems, asLeastSquares(sample, d.foldLines[i]))
	}
	if d.rows.Rows() <= mostProcessRows {
		problems = append(problems, asLeastSquares(d.rows, d.line.Network))
	}
	processes := make([]*kernel.Process, len(problems))
	members := make([]scorer, len(problems))
	parallel.Each(d.job.Context, len(problems), func(i int) {
		processes[i] = d.kernel.Fit(problems[i])
		members[i] = processes[i]
	})

	f := family{members: members, heldScores: d.scoreHeldRows(members[:len(d.folds)])}
	if len(members) > len(d.folds) {
		f.members = members[len(d.folds):]
	}
	if calibrator, ok := d.rows.Likelihood.(likelihood.Calibrator); ok {
		shift, factor := calibrator.Calibrate(f.heldScores, d.held.Y, d.held.Weights)
		floats.AddConst(-shift, f.heldScores.Data)
		floats.Scale(factor, f.heldScores.Data)
		for _, process := range processes {
			process.Rescale(shift, factor)
		}
	}
	return f
}

// follow gives all the weight to a curve through a handful of rows. Its held rows overstate its error,
// since each of them leaves a hole twice as wide as any that a new point could fall in.
func (s *Stack) follow(d *design, curve kernel.Curve) {
	d.kernel = curve.Kernel
	processes := fitProcesses(d)
	s.weights = append(make([]float64, len(s.families)), 1)
	s.families = append(s.families, processes)
	s.HeldScores = processes.heldScores
	s.Error = min(d.held.MeanError(s.HeldScores), curveErrorPerNoise*curve.Noise)
}
