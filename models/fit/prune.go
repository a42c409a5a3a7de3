package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/crew"
	"basislab/models/dense"
	"basislab/models/internal/simd"
)

// pruneTolerance is how far the default network may stray from the merged
// one, as a share of the error expected on new rows.
const pruneTolerance = 0.02

// maxPolishWork is the cost of a step above which a pruned network only has its output weights refitted.
const maxPolishWork = 1e8

// pruner shrinks the merged network towards its own predictions. Those have no
// noise, so a small network can follow them without overfitting.
type pruner struct {
	job *job
	// lesson and exam hold the teacher's answers on training rows and on blends of them.
	lesson, exam data
	scores       dense.Matrix // the teacher's, on the lesson
	roots        []float64    // the square root of the cost's curvature there
	examFloor    float64      // the teacher's own error on the exam
	prior        prior
}

// prune walks from the teacher down to one unit. It returns the network of the
// given size or, for 0, the smallest within the tolerance.
func prune(j *job, t *teacher, units int) (*outcome, error) {
	used := t.network.UsedInputs()
	d, full := j.data.withFeatures(used), t.network.Remap(used)
	t.prior.input = dense.Pick(t.prior.input, used)
	p := newPruner(j, d, full, t.prior)
	tolerance := pruneTolerance * max(t.expected, 1e-6)
	if d.classifies() { // much of a log loss is the classes' overlap, which no network changes
		tolerance /= 3
	}
	// Polishing a network that is many times a member's size would be work lost on the way down.
	polished := max(3*t.members[0].Units(), 10, units)
	path, chosen, cutter := []models.Network{full}, 0, p.newCutter(full)
	for n := full; n.Units() > 1; {
		size := min(n.Units()-1, int(math.Ceil(0.8*float64(n.Units()))))
		if n.Units() > units && size < units {
			size = units
		}
		if cutter == nil {
			cutter = p.newCutter(n)
		}
		n = cutter.shrink(size)
		distance := p.distance(n)
		if distance > 0.3*tolerance && size <= polished && stepWork(n, p.lesson) < maxPolishWork {
			if err := refine(j.ctx, n, p.lesson, p.prior, 6); err != nil {
				return nil, err
			}
			distance, cutter = p.distance(n), nil
		}
		if err := j.ctx.Err(); err != nil {
			return nil, err
		}
		if path = append(path, n); size == units || units == 0 && distance <= tolerance {
			chosen = len(path) - 1
		}
	}
	if units > 0 && chosen > 0 {
		best, err := p.retrain(path[chosen], t.members, used)
		if err != nil {
			return nil, err
		}
		path[chosen] = best
	}
	found := &outcome{misses: t.misses}
	if err := found.settle(j, t, path[chosen], d); err != nil {
		return nil, err
	}
	for _, n := range path {
		found.path = append(found.path, spread(n, used, j.data.x.Rows))
	}
	found.network = found.path[chosen]
	return found, nil
}

// settle trains the chosen network on the rows that no member saw, if there
// are such, and brings the expected misses into line with it.
func (found *outcome) settle(j *job, t *teacher, n models.Network, d data) error {
	rng := j.stream(pruneStream)
	large := d.rows() > maxMemberRows && !d.classifies()
	if large {
		j.progress.advance("Training on all rows", 0.9)
		calm := data{x: d.x, y: tamed(d.y, n.Evaluate(d.x).Data)}
		if err := refine(j.ctx, n, calm, t.prior, int(min(max(2e10/stepWork(n, d), 2), 20))); err != nil {
			return err
		}
	}
	if d.classifies() {
		return nil
	}
	sample := d.sample(rng, 5*maxMemberRows)
	answers := n.Evaluate(sample.x).Data
	if large {
		found.misses = missesOf(answers, sample.y.Row(0))
		return nil
	}
	// The network misses a row by what the teacher would, plus what it differs from the teacher.
	teacherAnswers := t.network.Evaluate(j.data.x).Data
	for r, m := range found.misses {
		answers[r] += m.answer - teacherAnswers[r]
	}
	found.misses = missesOf(answers, d.y.Row(0))
	return nil
}

func newPruner(j *job, d data, full models.Network, learned prior) *pruner {
	p, rng := &pruner{job: j, prior: learned.clone()}, j.stream(pruneStream)
	p.prior.noise /= 0.05 // the teacher's answers need far less smoothing than noisy rows
	metric := make([]float64, d.x.Rows)
	for i, precision := range learned.input {
		metric[i] = 1 / math.Sqrt(precision)
	}
	teach := func(rows, blended int) (data, dense.Matrix) {
		x := d.sample(rng, rows).x.Beside(blends(d, metric, blended, rng))
		scores := full.Evaluate(x)
		return data{x, d.answers(new(dense.Matrix), scores), d.scales}, scores
	}
	p.lesson, p.scores = teach(max(1000, 12*full.Units()), max(500, 4*full.Units()))
	var examScores dense.Matrix
	p.exam, examScores = teach(500, 500)
	p.examFloor, p.roots = p.exam.errorOf(examScores), d.curvatures(p.lesson.y)
	floor := 0.2 * stat.Mean(p.roots, nil) // a confident row must stay confident
	for r, curvature := range p.roots {
		p.roots[r] = math.Sqrt(curvature + floor)
	}
	return p
}

// distance is n's mean squared difference, or divergence, from the teacher.
func (p *pruner) distance(n models.Network) float64 {
	return p.exam.errorOf(n.Evaluate(p.exam.x)) - p.examFloor
}

// cutter drops a network's units, each time the one whose loss the others make
// up best (Optimal Brain Surgeon), and refits the output weights.
type cutter struct {
	network models.Network
	// weights has the bias last, and inverse is that of the units' Gram matrix.
	weights, inverse dense.Matrix
	kept             []int
}

func (p *pruner) newCutter(n models.Network) *cutter {
	units := n.Units()
	basis, values, scores := dense.New(units+1, len(p.roots)), n.Values(p.lesson.x), p.scores.Clone()
	for k := range units {
		simd.MulAffine(basis.Row(k), p.roots, values.Row(k), 1, 0)
	}
	copy(basis.Row(units), p.roots)
	for _, row := range scores.RowSlices() {
		floats.Mul(row, p.roots)
	}
	gram, weights := dense.New(units+1, units+1), dense.New(n.Outputs(), units+1)
	p.addGram(gram, basis)
	weights.AddDots(1, scores, basis)
	var factor dense.Cholesky
	ridge := p.prior.role[models.OutputWeight]/p.prior.noise + 1e-12*gram.At(units, units)
	for !factor.Factor(gram, slices.Repeat([]float64{ridge}, units+1)) && ridge < 1e12 {
		ridge *= 10
	}
	for _, row := range weights.RowSlices() {
		factor.Solve(row)
	}
	return &cutter{n, weights, factor.Inverse(), dense.Indices(units)}
}

// addGram shares the rows among the threads, a block at a time.
func (p *pruner) addGram(gram, basis dense.Matrix) {
	parts := []dense.Matrix{gram, dense.New(gram.Rows, gram.Cols)}
	crew.Each(p.job.ctx, len(parts), func(i int) {
		for from, to := range dense.Blocks(basis.Cols) {
			if from/dense.BlockSize%len(parts) == i {
				parts[i].AddGram(basis.ColRange(from, to))
			}
		}
	})
	floats.Add(gram.Data, parts[1].Data)
}

// shrink goes on until size units remain.
func (c *cutter) shrink(size int) models.Network {
	for len(c.kept) > size {
		saliency := dense.Pick(c.weights.ColumnSquares(), c.kept)
		for i, k := range c.kept {
			saliency[i] /= c.inverse.At(k, k)
		}
		at := floats.MinIdx(saliency)
		k, column := c.kept[at], c.inverse.Row(c.kept[at])
		c.kept = slices.Delete(c.kept, at, at+1)
		for _, row := range c.weights.RowSlices() {
			simd.AddScaled(row, column, -row[k]/column[k])
		}
		for _, other := range c.kept {
			simd.AddScaled(c.inverse.Row(other), column, -c.inverse.At(other, k)/column[k])
		}
	}
	small := c.network.Select(c.kept)
	small.Weights, small.Bias = c.weights.PickCols(c.kept), c.weights.Col(c.network.Units())
	return small
}

// retrain trains all the weights of a network whose size the user chose. Each
// member, pruned to that size, is another start. So are, where a step is cheap, some of its units at random.
func (p *pruner) retrain(n models.Network, members []models.Network, used []int) (models.Network, error) {
	type start struct {
		network  models.Network
		distance float64
	}
	starts, rng, work := []start{{network: n.Clone()}}, p.job.stream(pruneStream), stepWork(n, p.lesson)
	for _, m := range members {
		if m = m.Remap(used); m.Units() < n.Units() || n.Size() > maxNewtonSize {
			continue
		}
		starts = append(starts, start{network: p.newCutter(m).shrink(n.Units())})
		for range min(int(1e7/work), 16, 2*(m.Units()-n.Units())) {
			starts = append(starts, start{network: p.newCutter(m.Select(dense.Sample(rng, m.Units(), n.Units()))).shrink(n.Units())})
		}
	}
	steps := int(min(max(2e9/work, 10), 300))
	for _, steps := range []int{steps / 5, steps} {
		err := p.job.parallel(len(starts), func(i int) error {
			err := refine(p.job.ctx, starts[i].network, p.lesson, p.prior, steps)
			starts[i].distance = p.distance(starts[i].network)
			return err
		})
		if err != nil {
			return n, err
		}
		slices.SortStableFunc(starts, func(a, b start) int { return cmp.Compare(a.distance, b.distance) })
		starts = starts[:(len(starts)+5)/6]
	}
	return starts[0].network, nil
}
