package hybrid

import (
	"cmp"
	"slices"

	"basislab/internal/parallel"
	"basislab/models"
)

// ofSize returns the best imitation of the teacher that it can find with so many units, which the user
// chose. A small network has many local minima, so it trains several starts. chosen is the fit's own choice.
func (l *lesson) ofSize(units int, path []models.Network, chosen models.Network) models.Network {
	pool := l.withSpareUnits(chosen)
	for pool.Units() < units {
		pool = l.withSpareUnits(pool)
	}
	sources := slices.Concat([]models.Network{pool, l.teachersUnits}, l.grown)
	for _, n := range slices.Backward(path) {
		if n.Units() >= units {
			sources = append(sources, n)
			break
		}
	}
	sources = slices.DeleteFunc(sources, func(n models.Network) bool { return n.Units() < units })

	// Units that the fit would not pay for stay only if they are cheap.
	lenient := *l
	if units > chosen.Units() {
		lenient.page.worth = 0
	}
	results := make([]models.Network, len(sources))
	parallel.Each(l.ctx, len(sources), func(i int) {
		results[i] = lenient.trainAtSize(l.bestUnits(sources[i], l.sampleScores, units))
	})
	return slices.MinFunc(results, func(a, b models.Network) int { return cmp.Compare(lenient.cost(a), lenient.cost(b)) })
}

// trainAtSize trains n by Adam and then, if that is cheap, by Newton's steps. It undoes a training that loses a unit.
func (l *lesson) trainAtSize(n models.Network) models.Network {
	keepIfWhole := func(trained models.Network) {
		if trained.Units() == n.Units() {
			n = l.cheaper(n, trained)
		}
	}
	keepIfWhole(l.byAdam(n, opening, false))
	if newtonWork(n, l.sample) < mostNewtonWork {
		keepIfWhole(l.byNewton(n, fixedSizeSteps))
	}
	return n
}
