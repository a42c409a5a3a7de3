package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"basislab/models/dense"
	"basislab/models/likelihood"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func normals(rng *rand.Rand, rows, cols int) dense.Matrix {
	m := dense.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = rng.NormFloat64()
	}
	return m
}

// regression has normal features, and a noisy step along the sum of the first two.
func regression(rows, features int, noise float64) Problem {
	rng := seeded(1)
	p := Problem{X: normals(rng, features, rows), Y: dense.New(1, rows), Likelihood: likelihood.Gaussian{}}
	for r := range rows {
		p.Y.Data[r] = math.Tanh(p.X.At(0, r)+p.X.At(1, r)) + noise*rng.NormFloat64()
	}
	return p
}

// softLabels has normal features, and random targets such as a teacher gives.
func softLabels(l likelihood.Likelihood, rows, features int) Problem {
	rng := seeded(2)
	p := Problem{X: normals(rng, features, rows), Likelihood: l}
	p.Y = p.Predictions(normals(rng, l.Outputs(), rows))
	return p
}

// weighted gives the rows the weights 1, 2, 3, 1, …, and also returns the problem that repeats them so many times.
func weighted(p Problem) (withWeights, repeated Problem) {
	var rows []int
	withWeights = p
	for r := range p.Rows() {
		times := 1 + r%3
		withWeights.Weights = append(withWeights.Weights, float64(times))
		rows = append(rows, slices.Repeat([]int{r}, times)...)
	}
	return withWeights, p.WithRows(rows)
}

// inGroups deals the rows out to so many groups.
func inGroups(p Problem, groups int) Problem {
	for r := range p.Rows() {
		p.Groups = append(p.Groups, 100+r%groups)
	}
	return p
}

// samplings returns the problem with each way of drawing rows. Its groups have fewer rows than ten, or more.
func samplings(p Problem) map[string]Problem {
	withWeights, _ := weighted(p)
	return map[string]Problem{
		"independent rows": p,
		"weights":          withWeights,
		"small groups":     inGroups(p, p.Rows()/3),
		"large groups":     inGroups(p, 3),
		"weighted groups":  inGroups(withWeights, 4),
	}
}

// without returns the problem that lacks a row and the rest of its group.
func without(p Problem, row int) Problem {
	goesToo := func(r int) bool { return r == row || p.Groups != nil && p.Groups[r] == p.Groups[row] }
	return p.WithRows(slices.DeleteFunc(dense.Indices(p.Rows()), goesToo))
}

func asGonum(m dense.Matrix) *mat.Dense { return mat.NewDense(m.Rows, m.Cols, m.Clone().Data) }

func TestRowsKeepTheirWeightsAndGroups(t *testing.T) {
	p, _ := weighted(inGroups(regression(6, 2, 0), 2))
	picked := p.WithRows([]int{5, 0}).WithFeatures([]int{1})
	if !slices.Equal(picked.Weights, []float64{3, 1}) || !slices.Equal(picked.Groups, []int{101, 100}) {
		t.Errorf("the weights are %v, and the groups %v", picked.Weights, picked.Groups)
	}
	if picked.X.At(0, 0) != p.X.At(1, 5) || picked.TotalWeight() != 4 {
		t.Errorf("the features are %v, and the total weight %v", picked.X.Data, picked.TotalWeight())
	}
}
