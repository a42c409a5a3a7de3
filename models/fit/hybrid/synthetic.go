package hybrid

import (
	"math/rand/v2"

	"basislab/models/dense"
	"basislab/models/fit/cluster"
	"basislab/models/fit/train"
)

// syntheticRows returns up to so many points between rows and their near
// neighbours. On them the pruned network learns what the teacher does between the rows.
func syntheticRows(p train.Problem, metric []float64, count int, rng *rand.Rand) dense.Matrix {
	if p.Features() == 0 { // the teacher is a constant
		return dense.New(0, 0)
	}
	count = min(count, max(maxSyntheticCells/p.Features(), fewestSyntheticRows))
	rowsAreScarce := p.Rows() < scarceRowsPerFeature*p.Features()
	neighbours := cluster.NewNeighbours(p.X, metric, rng)

	synthetic := dense.New(p.Features(), count)
	for r := range count {
		pair := neighbours.Draw(2, rng)
		share := rng.Float64()
		for j, scale := range p.Scales {
			from := neighbours.Rows.At(j, pair[0])
			to := neighbours.Rows.At(j, pair[1])
			isIndicator := scale == 0
			switch {
			case rowsAreScarce:
				synthetic.Set(j, r, from+(to-from)*(share+scarceDeviation*rng.NormFloat64()))
			case isIndicator:
				synthetic.Set(j, r, from)
			default:
				synthetic.Set(j, r, from+(to-from)*share)
			}
		}
	}
	return synthetic
}
