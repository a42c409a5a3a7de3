package hybrid

import (
	"cmp"
	"math"
	"slices"

	"basislab/models"
)

// prune returns a path of networks from n down to one unit.
func (l *lesson) prune(n models.Network) []models.Network {
	path := []models.Network{n}
	cost := l.cost(n)
	leastCost := cost
	for n.Units() > 1 && l.ctx.Err() == nil {
		effort := 1.0
		if cost > leastCost+hopelessCost {
			effort = hopelessEffort
		}
		kept := min(n.Units()-1, int(math.Ceil(keptShare*float64(n.Units()))))
		smaller := l.prunedTo(n, kept, effort)
		// A leap in the cost means that a unit which the function needs has gone. The step may have passed its true size.
		for cost == leastCost && l.cost(smaller) > cost+leapCost && kept < n.Units()-1 {
			kept = (kept + n.Units()) / 2
			smaller = l.prunedTo(n, kept, effort)
		}
		n = smaller
		path = append(path, n)
		cost = l.cost(n)
		leastCost = min(leastCost, cost)
	}
	return path
}

// prunedTo returns n with so many units at most, polished if that has left it far from the teacher.
func (l *lesson) prunedTo(n models.Network, units int, effort float64) models.Network {
	n = l.bestUnits(n, n.Evaluate(l.sample.X), units)
	if l.distance(n) > polishShare*l.expectedError {
		n = l.cheaper(n, l.polished(n, effort))
	}
	return n
}

// improve gives the chosen network its last training. The grown network that
// is nearest the teacher is its rival, since growth often needs fewer units than pruning leaves.
func (l *lesson) improve(n models.Network) models.Network {
	if l.grown != nil {
		nearest := slices.MinFunc(l.grown, func(a, b models.Network) int { return cmp.Compare(l.distance(a), l.distance(b)) })
		n = l.cheapest([]models.Network{n, nearest, l.polished(nearest, rivalEffort)})
	}
	return tidied(l.cheaper(n, l.polished(n, lastEffort)))
}
