package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/dense"
)

// pruneTolerance is how far the default network may stray from the merged
// one, as a share of the error expected on new rows.
const pruneTolerance = 0.02

// unitPrice is the share of that error that a unit of a regression must remove, to be worth reading.
const unitPrice = 0.0015

// maxPolishWork is the cost of a step above which a pruned network only has its output weights refitted.
const maxPolishWork = 1e8

// maxBlendedCells bounds blended rows × features, so that a small file with thousands of levels takes little memory.
const maxBlendedCells, leastBlends = 4_000_000, 100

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
// given size or, for 0, the smallest within the tolerance, or one beyond it whose missing units were not worth their price.
func prune(j *job, t *teacher, units int) (*outcome, error) {
	used := t.network.UsedInputs()
	d, full := j.data.withFeatures(used), t.network.Remap(used)
	t.prior.input = dense.Pick(t.prior.input, used)
	p := newPruner(j, d, full, t.prior)
	tolerance, price := pruneTolerance*max(t.expected, 1e-6), unitPrice*t.expected
	if d.classifies() { // much of a log loss is the classes' overlap, which no network changes
		tolerance, price = tolerance/3, 0
	}
	// Polishing a network that is many times a member's size would be work lost on the way down.
	polished := max(4*t.members[0].Units(), 10, units)
	path, chosen, cutter := []models.Network{full}, 0, p.newCutter(full)
	cheapest := tolerance + price*float64(full.Units())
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
		cost := max(distance, tolerance) + price*float64(size)
		if path = append(path, n); size == units || units == 0 && cost <= cheapest {
			cheapest = cost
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

// settle finishes a regression. It trains the chosen network on the rows that
// no member saw, if there are such, and brings the expected misses into line with it.
func (found *outcome) settle(j *job, t *teacher, n models.Network, d data) (err error) {
	if d.classifies() {
		return nil
	}
	answers := n.Evaluate(d.x).Data
	if d.rows() <= maxMemberRows {
		// The network misses a row by what the teacher would, plus what it differs from the teacher.
		teacherAnswers := t.network.Evaluate(j.data.x).Data
		for r, m := range found.misses {
			answers[r] += m.answer - teacherAnswers[r]
		}
		found.misses = missesOf(answers, d.y.Row(0))
		return nil
	}
	j.progress.advance("Training on all rows", 0.9)
	calm := data{x: d.x, y: tamed(d.y, answers)}
	if err := refine(j.ctx, n, calm, t.prior, int(min(max(2e10/stepWork(n, d), 2), 20))); err != nil {
		return err
	}
	found.misses, err = leaveOneOutMisses(j.ctx, n, d, t.prior, j.stream(pruneStream))
	return err
}

func newPruner(j *job, d data, full models.Network, learned prior) *pruner {
	p, rng := &pruner{job: j, prior: learned.clone()}, j.stream(pruneStream)
	p.prior.noise /= 0.05 // the teacher's answers need far less smoothing than noisy rows
	metric := make([]float64, d.x.Rows)
	for i, precision := range learned.input {
		metric[i] = 1 / math.Sqrt(precision)
	}
	teach := func(rows, blended int) (data, dense.Matrix) {
		blended = min(blended, max(maxBlendedCells/d.x.Rows, leastBlends))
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
