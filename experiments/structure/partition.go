package structure

import (
	"math"
	"math/rand/v2"
	"slices"

	"basislab/models/dense"
)

// partition sorts some rows into blocks, which are numbered in the order of their first rows.
type partition struct {
	of     []int
	blocks int
}

// partitionBy puts rows of equal value together. Gaps are one value.
func partitionBy(values []float64) partition {
	return partition{of: make([]int, len(values))}.refinedBy(values)
}

// refinedBy splits each block by the values.
func (p partition) refinedBy(values []float64) partition {
	type key struct {
		block int
		value uint64
	}
	numbers := map[key]int{}
	of := make([]int, len(values))
	for r, value := range values {
		k := key{block: p.of[r], value: math.Float64bits(value + 0)} // adding 0 turns −0 into 0
		number, seen := numbers[k]
		if !seen {
			number = len(numbers)
			numbers[k] = number
		}
		of[r] = number
	}
	return partition{of: of, blocks: len(numbers)}
}

// partitionByAll puts together the rows that are equal in every one of some columns.
func partitionByAll(columns [][]float64) partition {
	p := partitionBy(columns[0])
	for _, values := range columns[1:] {
		if p.repeats() == 0 {
			break
		}
		p = p.refinedBy(values)
	}
	return p
}

// repeats counts the rows that are not the first of their block.
func (p partition) repeats() int { return len(p.of) - p.blocks }

func (p partition) sizes() []int {
	sizes := make([]int, p.blocks)
	for _, block := range p.of {
		sizes[block]++
	}
	return sizes
}

// isContiguous reports whether the rows of each block follow one another. A few may come in two parts, as when
// two subjects have the same weight.
func (p partition) isContiguous() bool {
	const mostParts = 1.5 // for each block, on average
	parts := len(slices.Compact(slices.Clone(p.of)))
	return float64(parts) <= mostParts*float64(p.blocks) && 2*(parts-p.blocks) <= p.repeats()
}

// isRegular reports whether the blocks are contiguous or all of one size, as subjects often are, and counts or kinds rarely.
func (p partition) isRegular() bool {
	sizes := p.sizes()
	return p.isContiguous() || slices.Min(sizes) == slices.Max(sizes)
}

// areClustered reports whether equal values follow one another far more often than they would by chance.
func areClustered(values []float64) bool {
	const mostShareOfChance = 0.6
	runsByChance := len(slices.Compact(shuffled(values, 0)))
	return float64(len(slices.Compact(slices.Clone(values)))) <= mostShareOfChance*float64(runsByChance)
}

// shuffled returns the values in an order that depends only on the given stream, to show what chance alone would do.
func shuffled(values []float64, stream int) []float64 {
	rng := rand.New(rand.NewPCG(1, uint64(stream))) //nolint:gosec // repeatable by design
	return dense.Pick(values, rng.Perm(len(values)))
}

func areWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) })
}
