package hybrid

import (
	"math"
	"slices"

	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/train"
)

// prune returns a path of networks from the teacher down to one unit, and the
// place in it of the one to deliver. wantedUnits is 0 if the fit is to choose.
func prune(job *fit.Job, t *teacher, p train.Problem, wantedUnits int) (path []models.Network, chosen int, err error) {
	d := newDistiller(job, t, p)
	path, distances, err := walkDown(d, t, wantedUnits)
	if err != nil {
		return nil, 0, err
	}
	if wantedUnits == 0 {
		return path, cheapest(path, distances, t), nil
	}
	if wantedUnits >= t.network.Units() {
		return path, 0, nil
	}
	chosen = slices.IndexFunc(path, func(n models.Network) bool { return n.Units() == wantedUnits })
	path[chosen], err = trainFixedSize(job, d, path[chosen], t.members)
	return path, chosen, err
}

// walkDown returns the teacher and ever smaller networks, each with its distance from the teacher.
func walkDown(d *distiller, t *teacher, wantedUnits int) (path []models.Network, distances []float64, err error) {
	maxPolishedUnits := max(polishedMembers*t.members[0].Units(), leastPolishedUnits, wantedUnits)
	n := t.network
	path = []models.Network{n}
	distances = []float64{0}

	var ongoing *surgery
	for n.Units() > 1 {
		if ongoing == nil {
			ongoing = d.startSurgery(n)
		}
		n = ongoing.shrinkTo(nextSize(n.Units(), wantedUnits))
		distance := d.distance(n)

		canPolish := n.Units() <= maxPolishedUnits && train.StepWork(n, d.training) < maxPolishWork
		if canPolish && distance > polishShare*t.tolerance {
			if err := d.refine(n, polishSteps); err != nil {
				return nil, nil, err
			}
			distance = d.distance(n)
			ongoing = nil // the units have moved, so the surgeon's Hessian is out of date
		}
		if err := d.ctx.Err(); err != nil {
			return nil, nil, err
		}
		path = append(path, n)
		distances = append(distances, distance)
	}
	return path, distances, nil
}

// nextSize is the next on the path. It does not skip the wanted size.
func nextSize(units, wantedUnits int) int {
	next := min(units-1, int(math.Ceil(keptShare*float64(units))))
	if units > wantedUnits {
		return max(next, wantedUnits)
	}
	return next
}

// cheapest returns the place of the network with the least
//
//	max(distance, tolerance) + unitPrice·units,
//
// and of equal ones the smallest. That is the smallest within the tolerance, or
// one beyond it whose missing units were not worth their price.
func cheapest(path []models.Network, distances []float64, t *teacher) int {
	chosen := 0
	leastCost := math.Inf(1)
	for i, n := range path {
		cost := max(distances[i], t.tolerance) + t.unitPrice*float64(n.Units())
		if cost <= leastCost {
			chosen, leastCost = i, cost
		}
	}
	return chosen
}
