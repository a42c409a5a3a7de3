package fit

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/optim"
	"basislab/models/unit"
)

// pinned is the penalty that holds a pruned weight at zero.
const pinned = 1e14

// penaltiesOf gives a mild decay to every weight. On a Gaussian's 1/radius it
// is Cohen and Intrator's penalty on small radii, which keeps them from collapsing.
func (b *builder) penaltiesOf(n models.Network) []float64 {
	slots, params := n.Slots(), n.Params()
	penalties := b.prior.penalties(make([]float64, len(slots)), slots)
	for i, s := range slots {
		if s.Role == unit.Sensitivity && params[i] == 0 {
			penalties[i] = pinned
		}
	}
	return penalties
}

func (b *builder) solverAt(n models.Network) *optim.Solver {
	solver := optim.NewSolver(newObjective(b.job.ctx, n, b.data), n.Params())
	solver.Penalty, solver.Tolerance = b.penaltiesOf(n), tolerance(b.data)/4
	return solver
}

// tune trains n in place, and leaves its pruned weights at zero.
func (b *builder) tune(n models.Network, steps int) (err error) {
	solver := b.solverAt(n)
	if newtonPays(n, b.data) {
		_, err = solver.Run(b.job.ctx, steps)
	} else {
		err = descend(b.job.ctx, n, b.data, solver.Penalty, make([]float64, n.Size()), 6*steps, nil)
		solver.Params = n.Params()
	}
	for i, penalty := range solver.Penalty {
		if penalty == pinned {
			solver.Params[i] = 0
		}
	}
	if n.SetParams(solver.Params); !b.data.classifies() { // the decay is relative to the noise
		rows := float64(b.data.rows())
		b.prior.noise = max(rows-float64(n.LiveSize()), rows/4) / rows / max(b.data.errorOf(n.Evaluate(b.data.x)), leastNoise)
	}
	return err
}

// saliencies returns w²/(2·H⁻¹_ww) for each parameter: by Optimal Brain Surgeon
// (Hassibi and Stork 1993), the cost of removing it once the others have adjusted.
func (b *builder) saliencies() ([]float64, error) {
	solver, saliencies := b.solverAt(b.network), b.network.Params()
	if err := solver.Linearise(b.job.ctx); err != nil {
		return nil, err
	}
	floats.Mul(saliencies, saliencies)
	if posterior := solver.Posterior(); posterior != nil {
		floats.Div(saliencies, posterior.Variances())
	}
	floats.Scale(0.5, saliencies)
	return saliencies, nil
}

// test retrains a smaller network, and adopts it unless the data speak against it.
func (b *builder) test(smaller models.Network, what string) (adopted bool, err error) {
	noise := b.prior.noise
	if err := b.tune(smaller, 20); err != nil {
		return false, err
	}
	with, without := b.support(b.network), b.support(smaller)
	p := with.ratioTest(without)
	adopted, result := p >= significance, fmt.Sprintf("the likelihood-ratio test gives p = %.2g", p)
	if b.pruning == "bic" {
		adopted, result = without.bic() >= with.bic(), fmt.Sprintf("BIC goes from %.1f to %.1f", with.bic(), without.bic())
	}
	if adopted {
		b.network = smaller
		b.record("prune", smaller, "Without %s, %s. Pruned.", what, result)
	} else {
		b.prior.noise = noise
		b.record("keep", models.Network{}, "Without %s, %s. Kept.", what, result)
	}
	return adopted, nil
}

// prune removes the least salient units until one is needed, then the least salient input weights.
func (b *builder) prune() error {
	for more := true; more && b.network.Units() > 1; {
		saliencies, err := b.saliencies()
		if err != nil {
			return err
		}
		n := b.network
		ofWeights, ofUnits := dense.From(n.Outputs(), n.Units(), saliencies[n.Size()-len(n.Bias)-len(n.Weights.Data):]), make([]float64, n.Units())
		for _, row := range ofWeights.RowSlices() {
			floats.Add(ofUnits, row)
		}
		k := floats.MinIdx(ofUnits)
		block, at := n.Unit(k)
		smaller := n.Select(slices.Delete(dense.Indices(n.Units()), k, k+1))
		floats.AddScaled(smaller.Bias, stat.Mean(block.Select([]int{at}).Values(b.data.x).Data, nil), n.Weights.Col(k))
		if more, err = b.test(smaller, "the least salient unit, a "+block.Kind.Label()); err != nil {
			return err
		}
	}
	return b.pruneWeights()
}

// pruneWeights tests several weights at a time, and half as many after each refusal, down to one.
func (b *builder) pruneWeights() error {
	for batch := b.network.Size() / 8; ; {
		saliencies, err := b.saliencies()
		if err != nil {
			return err
		}
		params, live := b.network.Params(), b.byLeastSaliency(saliencies)
		if len(live) < 2 {
			return nil
		}
		batch = min(max(batch, 1), len(live)/2)
		for _, i := range live[:batch] {
			params[i] = 0
		}
		smaller := b.network.Clone()
		smaller.SetParams(params)
		adopted, err := b.test(smaller, message.Count(batch, "weight")+" of least saliency")
		if err != nil || !adopted && batch == 1 {
			return err
		}
		if !adopted {
			batch /= 2
		}
	}
}

// trim zeroes the input weights that fall short of Akaike's charge of one nat, the weaker half at a time.
// Without it, BIC would judge each unit by weights that are about to be pruned.
func (b *builder) trim() error {
	for range 4 {
		saliencies, err := b.saliencies()
		if err != nil {
			return err
		}
		params := b.network.Params()
		weak := slices.DeleteFunc(b.byLeastSaliency(saliencies), func(i int) bool { return saliencies[i]*b.prior.noise > 1 })
		if len(weak) == 0 {
			return nil
		}
		for _, i := range weak[:(len(weak)+1)/2] {
			params[i] = 0
		}
		b.network.SetParams(params)
		if err := b.tune(b.network, 5); err != nil {
			return err
		}
	}
	return nil
}

// byLeastSaliency lists the input weights that are not zero.
func (b *builder) byLeastSaliency(saliencies []float64) []int {
	params, slots := b.network.Params(), b.network.Slots()
	live := slices.DeleteFunc(dense.Indices(len(params)), func(i int) bool { return slots[i].Role != unit.Sensitivity || params[i] == 0 })
	slices.SortStableFunc(live, func(a, b int) int { return cmp.Compare(saliencies[a], saliencies[b]) })
	return live
}
