package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// prototypeDesign is the shape of a network of class prototypes.
type prototypeDesign struct {
	metric []float64
	units  int
	// ridge and gain turn a least-squares fit to the class indicators into starting weights.
	ridge, gain float64
}

// trialRows is how many rows a design is tried on.
const trialRows = 1500

// designPrototypes tries a few metrics, widths and ridges, and keeps the design
// whose least-squares start has the least log loss on the held rows.
func designPrototypes(j *job, folds []fold, minUnits int) (prototypeDesign, error) {
	rows, classes := float64(j.data.rows()), j.data.y.Rows
	units := int(min(rows/3, 3*math.Sqrt(rows), 250))
	units = max(units, classes, minUnits)
	metrics := candidateMetrics(j.data.sample(j.stream(foldStream), trialRows))
	designs, losses := make([][]prototypeDesign, len(metrics)), make([][]float64, len(metrics))
	err := j.parallel(len(metrics), func(m int) error {
		rng, judged := j.stream(foldStream), 0
		for _, f := range folds {
			train, held := f.train.sample(rng, trialRows), f.held.sample(rng, 500)
			tried, loss := tryDesigns(fold{train, held}, metrics[m], classCentres(train, metrics[m], min(units, 100+classes), rng))
			if designs[m] = tried; losses[m] != nil {
				floats.Add(loss, losses[m])
			}
			if losses[m], judged = loss, judged+held.rows(); judged >= 400 || j.ctx.Err() != nil {
				break
			}
		}
		return j.ctx.Err()
	})
	if err != nil {
		return prototypeDesign{}, err
	}
	best := slices.Concat(designs...)[floats.MinIdx(slices.Concat(losses...))]
	// The trial saw a sample. More rows support narrower units, which also train faster.
	best.units, best.metric = units, slices.Clone(best.metric)
	floats.Scale(min(math.Pow(max(rows/trialRows, 1), 0.25), 2), best.metric)
	return best, nil
}

// tryDesigns returns some designs under one metric, each with its cost on the held rows.
func tryDesigns(f fold, metric []float64, centres [][]float64) (designs []prototypeDesign, costs []float64) {
	var probabilities dense.Matrix
	for _, sharpness := range []float64{1.4, 0.7, 2.5, 4.5} {
		design := prototypeDesign{metric: floats.ScaleTo(make([]float64, len(metric)), sharpness, metric)}
		block := gaussiansAt(centres, design.metric)
		fit, held := newIndicatorFit(block.Values(f.train.x), f.train), block.Values(f.held.x)
		for _, design.ridge = range []float64{3e-4, 3e-5, 5e-3} {
			weights, bias := fit.solve(design.ridge)
			scores := givenNetwork(block.Units, weights, bias).Evaluate(held)
			for _, design.gain = range []float64{6, 3, 12} {
				gained := scores.Clone()
				floats.Scale(design.gain, gained.Data)
				designs, costs = append(designs, design), append(costs, f.held.cost(f.held.answers(&probabilities, gained), f.held.y))
			}
		}
	}
	return designs, costs
}

// candidateMetrics weighs the features equally; by how well each separates the
// classes; and, if they look like one kind of measurement, in the user's own
// units.
func candidateMetrics(d data) [][]float64 {
	equal, separating := slices.Repeat([]float64{1}, d.x.Rows), make([]float64, d.x.Rows)
	for j, x := range d.x.RowSlices() {
		squares := make([]float64, len(x))
		floats.MulTo(squares, x, x)
		chance := float64(d.y.Rows) / float64(d.rows())
		separating[j] = math.Sqrt(max(explained(x, d.y)+explained(squares, d.y)/2-1.5*chance, chance/20))
	}
	metrics := [][]float64{equal, separating}
	if least := slices.Min(d.scales); least > 0 && slices.Max(d.scales) < 100*least {
		metrics = append(metrics, slices.Clone(d.scales))
	}
	for _, metric := range metrics {
		unitMetric(d.x, metric)
	}
	return metrics
}

// unitMetric scales a metric, in place, so that a typical column of x lies at distance 1 from the mean.
func unitMetric(x dense.Matrix, metric []float64) []float64 {
	squares := 1e-12
	for j, m := range metric {
		squares += m * m * stat.PopVariance(x.Row(j), nil)
	}
	floats.Scale(1/math.Sqrt(squares), metric)
	return metric
}

// classCentres clusters each class, with centres shared out by the root of its size.
func classCentres(d data, metric []float64, total int, rng *rand.Rand) (centres [][]float64) {
	classes, roots := d.byClass(), 0.0
	for _, rows := range classes {
		roots += math.Sqrt(float64(len(rows)))
	}
	for _, rows := range classes {
		if len(rows) > 0 {
			k := min(int(math.Ceil(float64(total)*math.Sqrt(float64(len(rows)))/roots)), (len(rows)+1)/2)
			x := d.x.PickCols(dense.Pick(rows, dense.Sample(rng, len(rows), 50*k)))
			centres = append(centres, groupCentres(x, metric, kMeans(x, metric, k, rng))...)
		}
	}
	return centres
}

func gaussiansAt(centres [][]float64, metric []float64) unit.Block {
	metrics := dense.From(len(centres), len(metric), slices.Repeat(metric, len(centres)))
	return unit.NewBlock(unit.Gaussian, len(centres), len(metric), metrics, dense.FromRows(centres...))
}

// indicatorFit is the normal equations of least squares from unit values, and a
// constant, to the classes' indicators less ½.
type indicatorFit struct{ gram, pull dense.Matrix }

func newIndicatorFit(values dense.Matrix, d data) indicatorFit {
	basis := values.Above(dense.FromRows(slices.Repeat([]float64{1}, d.rows())))
	y := d.y.RowRange(d.y.Rows-d.outputs(), d.y.Rows).Clone()
	floats.AddConst(-0.5, y.Data)
	fit := indicatorFit{dense.New(basis.Rows, basis.Rows), dense.New(y.Rows, basis.Rows)}
	fit.gram.AddGram(basis)
	fit.pull.AddDots(1, y, basis)
	return fit
}

// solve takes the ridge for each row.
func (fit indicatorFit) solve(ridge float64) (weights dense.Matrix, bias []float64) {
	units, solved := fit.gram.Rows-1, fit.pull.Clone()
	var factor dense.Cholesky
	factor.Factor(fit.gram, append(slices.Repeat([]float64{ridge * fit.gram.At(units, units)}, units), 1e-6)) // positive definite by the ridge
	for _, row := range solved.RowSlices() {
		factor.Solve(row)
	}
	return solved.ColRange(0, units).Clone(), solved.Col(units)
}

// fitPrototypes puts Gaussians on each class's clusters, fits the output
// weights, then trains everything until the held rows stop improving.
func fitPrototypes(j *job, i int, f fold, design prototypeDesign) (member, error) {
	rng := j.stream(firstMemberStream + i)
	d := f.train.sample(rng, 40_000)
	n := models.NewNetwork(d.x.Rows, d.outputs(), gaussiansAt(classCentres(d, design.metric, design.units, rng), design.metric))
	start := d.sample(rng, 4000)
	n.Weights, n.Bias = newIndicatorFit(n.Values(start.x), start).solve(design.ridge)
	floats.Scale(design.gain, n.Weights.Data)
	floats.Scale(design.gain, n.Bias)
	start = start.sample(rng, 500)

	// The hidden weights are held near their start, in units of the metric.
	p, typical := newPrior(d.x.Rows), floats.Norm(design.metric, 2)/math.Sqrt(float64(d.x.Rows))
	for j, m := range design.metric {
		p.input[j] = 4 / (m*m + typical*typical/4)
	}
	p.role[unit.Position], p.role[unit.OutputWeight] = 2, 0.005
	anchor := n.Params()
	clear(anchor[len(n.Blocks[0].Params):])
	const steps, patience = 150, 15
	best, bestLoss, bestStep := n.Params(), math.Inf(1), 0
	err := descend(j.ctx, n, d, p.penalties(make([]float64, n.Size()), n.Slots()), anchor, steps, func(step int) bool {
		if step%5 != 0 && step != 2 {
			return true
		}
		j.progress.step(i, n, start.errorOf(n.Evaluate(start.x)), float64(step)/float64(steps))
		if loss := f.held.errorOf(n.Evaluate(f.held.x)); !(loss >= bestLoss*0.995) {
			best, bestLoss, bestStep = n.Params(), loss, step
		}
		return step < bestStep+patience
	})
	if bestStep > 0 {
		n.SetParams(best)
	}
	j.progress.step(i, n, start.errorOf(n.Evaluate(start.x)), 1)
	return member{network: n, prior: p, unseen: n.Evaluate(f.held.x)}, err
}
