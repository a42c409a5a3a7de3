package hybrid

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/fit/grow"
	"basislab/models/unit"
)

// firstNetwork returns one that follows the teacher about as closely as more units are worth.
// It starts from the best of the teacher's own units, and takes in more while they pay.
func (l *lesson) firstNetwork() models.Network {
	// A larger lesson takes longer to go through.
	effort := math.Pow(float64(l.rows.Rows())/usualLessonRows, effortPower)
	units := max(leastFirstUnits, int(firstShare*float64(l.teachersUnits.Units())))
	n := tidied(l.bestUnits(l.teachersUnits, l.sampleScores, units))
	n = l.cheaper(n, l.byAdam(n, opening.times(effort), false))

	for range mostWidenings {
		if l.distance(n) < closeEnough*l.expectedError || l.ctx.Err() != nil {
			break
		}
		wider := l.bestUnits(l.withSpareUnits(n), l.sampleScores, int(wideningFactor*float64(n.Units()))+wideningUnits)
		wider = l.byAdam(wider, widening.times(effort), false)
		gain := l.cost(n) - l.cost(wider)
		n = l.cheaper(n, wider)
		if gain < worthwhileGain {
			break
		}
	}
	return n
}

// withSpareUnits returns n with idle units beside its own: the teacher's, and some that might explain what n misses.
func (l *lesson) withSpareUnits(n models.Network) models.Network {
	pool := models.Blend([]models.Network{n, l.teachersUnits}, []float64{1, 0})
	for range proposalDraws {
		for _, proposals := range grow.Proposals(tempered(n, 1/l.temperature), l.sample, l.metric, l.rng) {
			dropSlightWeights(proposals)
			pool = pool.With(proposals, dense.New(n.Outputs(), proposals.Units))
		}
	}
	return pool
}

func dropSlightWeights(units unit.Block) {
	for _, weights := range units.Field(0).RowSlices() {
		least := slightWeight * floats.Norm(weights, math.Inf(1))
		for j, weight := range weights {
			if math.Abs(weight) < least {
				weights[j] = 0
			}
		}
	}
}
