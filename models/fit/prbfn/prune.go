package prbfn

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/unit"
)

// prune removes the least salient units until one proves needed, then the least salient input weights.
func (b *builder) prune() error {
	for b.network.Units() > 1 {
		removed, err := b.pruneUnit()
		if err != nil {
			return err
		}
		if !removed {
			break
		}
	}
	return b.pruneWeights()
}

// pruneUnit tests the unit whose output weights are least salient.
func (b *builder) pruneUnit() (removed bool, err error) {
	saliencies, err := b.saliencies()
	if err != nil {
		return false, err
	}
	n := b.network
	firstOutputWeight := n.Size() - len(n.Bias) - len(n.Weights.Data)
	ofUnits := make([]float64, n.Units())
	for _, ofOutput := range dense.From(n.Outputs(), n.Units(), saliencies[firstOutputWeight:]).RowSlices() {
		floats.Add(ofUnits, ofOutput)
	}
	k := floats.MinIdx(ofUnits)

	smaller := n.Select(slices.Delete(dense.Indices(n.Units()), k, k+1))
	block, at := n.Unit(k)
	meanValue := stat.Mean(block.Select([]int{at}).Values(b.problem.X).Data, b.problem.Weights)
	floats.AddScaled(smaller.Bias, meanValue, n.Weights.Col(k))
	return b.test(smaller, "the least salient unit, a "+block.Kind.Label())
}

// pruneWeights tests several weights at a time, and half as many after each refusal, down to one.
func (b *builder) pruneWeights() error {
	batch := b.network.Size() / 8
	for {
		saliencies, err := b.saliencies()
		if err != nil {
			return err
		}
		live := b.byLeastSaliency(saliencies)
		if len(live) < 2 {
			return nil
		}
		batch = min(max(batch, 1), len(live)/2)
		smaller := b.network.Clone()
		setToZero(smaller, live[:batch])

		removed, err := b.test(smaller, message.Count(batch, "weight")+" of least saliency")
		switch {
		case err != nil:
			return err
		case !removed && batch == 1:
			return nil
		case !removed:
			batch /= 2
		}
	}
}

// trim takes so many rounds, with so many steps of training after each.
const trimRounds, trimSteps = 4, 5

// trim zeroes the input weights that fall short of Akaike's charge of one nat, the weaker half at a time.
// Without it, BIC would judge each unit by weights that are about to be pruned.
func (b *builder) trim() error {
	for range trimRounds {
		saliencies, err := b.saliencies()
		if err != nil {
			return err
		}
		isWorthANat := func(i int) bool { return saliencies[i]*b.prior.NoisePrecision > 1 }
		weak := slices.DeleteFunc(b.byLeastSaliency(saliencies), isWorthANat)
		if len(weak) == 0 {
			return nil
		}
		setToZero(b.network, weak[:(len(weak)+1)/2])
		if err := b.train(b.network, trimSteps); err != nil {
			return err
		}
	}
	return nil
}

// test trains a smaller network, and adopts it unless the rows speak against it. what names the part that it lacks.
func (b *builder) test(smaller models.Network, what string) (adopted bool, err error) {
	noisePrecision := b.prior.NoisePrecision
	if err := b.train(smaller, changeSteps); err != nil {
		return false, err
	}
	adopted, verdict := b.compare(b.support(b.network), b.support(smaller))
	if adopted {
		b.network = smaller
		b.record("prune", &smaller, "Without %s, %s. Pruned.", what, verdict)
	} else {
		b.prior.NoisePrecision = noisePrecision
		b.record("keep", nil, "Without %s, %s. Kept.", what, verdict)
	}
	return adopted, nil
}

func (b *builder) compare(larger, smaller support) (smallerWillDo bool, verdict string) {
	if b.pruning == pruneByBIC {
		return smaller.bic() >= larger.bic(), fmt.Sprintf("BIC goes from %.1f to %.1f", larger.bic(), smaller.bic())
	}
	p := larger.ratioTest(smaller)
	return p >= significance, fmt.Sprintf("the likelihood-ratio test gives p = %.2g", p)
}

func (b *builder) support(n models.Network) support {
	parameters := n.LiveSize()
	for _, block := range n.Blocks {
		if block.Kind == unit.Gaussian { // where it ignores an input, its centre is not free either
			parameters -= floats.Count(func(m float64) bool { return m == 0 }, block.Field(0).Data)
		}
	}
	rows := b.problem.TotalWeight()
	return support{logLikelihood: b.logLikelihood(b.problem.ErrorOf(n), rows), parameters: parameters, rows: rows}
}

// saliencies returns that of each parameter. If the Hessian is singular, they go by the weights' sizes alone.
func (b *builder) saliencies() ([]float64, error) {
	solver := b.solverAt(b.network)
	if err := solver.Linearise(b.job.Context); err != nil {
		return nil, err
	}
	variances := slices.Repeat([]float64{1}, b.network.Size())
	posterior := solver.Posterior()
	if posterior != nil {
		variances = posterior.Variances()
	}
	return train.Saliencies(dense.FromRows(b.network.Params()), variances), nil
}

// byLeastSaliency lists the input weights that are not zero.
func (b *builder) byLeastSaliency(saliencies []float64) []int {
	params := b.network.Params()
	var live []int
	for i, slot := range b.network.Slots() {
		if slot.Role == unit.Sensitivity && params[i] != 0 {
			live = append(live, i)
		}
	}
	slices.SortStableFunc(live, func(i, j int) int { return cmp.Compare(saliencies[i], saliencies[j]) })
	return live
}

func setToZero(n models.Network, indices []int) {
	params := n.Params()
	for _, i := range indices {
		params[i] = 0
	}
	n.SetParams(params)
}
