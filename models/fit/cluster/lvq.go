package cluster

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

const (
	// lvqStepsPerCentre random rows are shown, at a learning rate that falls evenly from lvqRate to 0.
	lvqStepsPerCentre = 100
	lvqRate           = 0.03
	// A number is cut into as many classes as there are centres, within these bounds.
	leastBins, mostBins = 2, 4
)

// LVQ returns centres placed by Kohonen's LVQ1. They start on each class's
// k-means centres. Then the one that is nearest to a random row moves towards
// it if their classes agree, and away from it if not.
func LVQ(p train.Problem, count int, rng *rand.Rand) [][]float64 {
	classOfRow := classesFor(p, count)
	centres, classOfCentre := classCentres(p.X, classOfRow, count, rng)
	rows := p.X.Transposed()
	steps := lvqStepsPerCentre * len(centres)
	for step := range steps {
		r := rng.IntN(rows.Rows)
		c := nearestTo(rows.Row(r), centres)
		rate := lvqRate * (1 - float64(step)/float64(steps))
		if classOfCentre[c] != classOfRow[r] {
			rate = -rate
		}
		floats.Scale(1-rate, centres[c])
		floats.AddScaled(centres[c], rate, rows.Row(r))
	}
	return centres
}

// classesFor returns each row's class. A number is cut into bins of equal size.
func classesFor(p train.Problem, centres int) []int {
	if p.Classes() > 0 {
		return likelihood.Likeliest(p.Y)
	}
	ascending := make([]int, p.Rows())
	floats.ArgsortStable(slices.Clone(p.Y.Row(0)), ascending)
	bins := min(max(centres, leastBins), mostBins)
	classes := make([]int, p.Rows())
	for rank, r := range ascending {
		classes[r] = rank * bins / p.Rows()
	}
	return classes
}

// classCentres deals so many centres out to the classes in turn, the largest first, and clusters each class.
func classCentres(x dense.Matrix, classOfRow []int, count int, rng *rand.Rand) (centres [][]float64, classOfCentre []int) {
	classes := make([][]int, slices.Max(classOfRow)+1)
	for r, class := range classOfRow {
		classes[class] = append(classes[class], r)
	}
	classes = slices.DeleteFunc(classes, func(rows []int) bool { return len(rows) == 0 })
	slices.SortStableFunc(classes, func(a, b []int) int { return len(b) - len(a) })

	for rank, rows := range classes[:min(len(classes), count)] {
		share := (count - rank + len(classes) - 1) / len(classes)
		for _, centre := range KMeans(x.PickCols(rows), Euclidean(x.Rows), share, rng) {
			centres = append(centres, centre)
			classOfCentre = append(classOfCentre, classOfRow[rows[0]])
		}
	}
	return centres, classOfCentre
}

func nearestTo(point []float64, centres [][]float64) int {
	nearest := 0
	least := math.Inf(1)
	for c, centre := range centres {
		distance := floats.Distance(centre, point, 2)
		if distance < least {
			nearest, least = c, distance
		}
	}
	return nearest
}
