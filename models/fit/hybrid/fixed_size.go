package hybrid

import (
	"cmp"
	"slices"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/fit/train"
)

// start is a network in the race to imitate the teacher.
type start struct {
	network  models.Network
	distance float64
}

// trainFixedSize returns the best imitation of the teacher that it can find at
// the size of n, which the user chose. A small network has many local minima,
// so it trains several starts a little, and the best of them for longer.
func trainFixedSize(job *fit.Job, d *distiller, n models.Network, members []models.Network) (models.Network, error) {
	starts := startsLike(job, d, n, members)
	allSteps := fixedSizeBudget.Steps(n, d.training)
	for _, steps := range []int{allSteps / firstHeatDivisor, allSteps} {
		err := job.Parallel(len(starts), func(i int) error {
			err := d.refine(starts[i].network, steps)
			starts[i].distance = d.distance(starts[i].network)
			return err
		})
		if err != nil {
			return n, err
		}
		slices.SortStableFunc(starts, func(a, b start) int { return cmp.Compare(a.distance, b.distance) })
		finalists := (len(starts) + startsPerFinalist - 1) / startsPerFinalist
		starts = starts[:finalists]
	}
	return starts[0].network, nil
}

// startsLike returns n, each member pruned to n's size and, where a step is cheap, random subsets of each member's units.
func startsLike(job *fit.Job, d *distiller, n models.Network, members []models.Network) []start {
	starts := []start{{network: n.Clone()}}
	if n.Size() > train.MaxNewtonSize {
		return starts
	}
	addPruned := func(from models.Network) {
		starts = append(starts, start{network: d.startSurgery(from).shrinkTo(n.Units())})
	}
	rng := job.Stream(fit.PruneStream)
	affordableSubsets := min(int(subsetWork/train.StepWork(n, d.training)), maxSubsets)
	for _, m := range members {
		spareUnits := m.Units() - n.Units()
		if spareUnits < 0 {
			continue
		}
		addPruned(m)
		for range min(affordableSubsets, subsetsPerSpareUnit*spareUnits) {
			addPruned(m.Select(dense.Sample(rng, m.Units(), n.Units())))
		}
	}
	return starts
}
