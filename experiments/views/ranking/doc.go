// Package ranking sums up many fits: a comparison of recipes, or a study of one recipe over seeds.
package ranking

import "basislab/experiments"

// Float is a number that JSON can always hold.
type Float = experiments.Float
