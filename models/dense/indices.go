package dense

import (
	"cmp"
	"iter"
	"math/rand/v2"
	"slices"
)

// BlockSize is how many table rows are worked on at once: few enough to stay
// in cache, and no power of two, which would map all rows to the same cache sets.
const BlockSize = 264

// Blocks yields the bounds [from, to) of successive blocks of n table rows.
func Blocks(n int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n; from += BlockSize {
			if !yield(from, min(from+BlockSize, n)) {
				return
			}
		}
	}
}

// Indices returns 0, 1, …, n−1.
func Indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Pick returns the listed elements of values.
func Pick[T any](values []T, indices []int) []T {
	out := make([]T, len(indices))
	for i, from := range indices {
		out[i] = values[from]
	}
	return out
}

// Sample returns up to n of 0, …, total−1, ascending, with every subset equally likely.
// It takes each index with the chance (still wanted)/(still to come), and draws nothing if it takes all.
func Sample(rng *rand.Rand, total, n int) []int {
	if n >= total {
		return Indices(total)
	}
	picked := make([]int, 0, n)
	for i := 0; len(picked) < n; i++ {
		wanted := n - len(picked)
		if rng.IntN(total-i) < wanted {
			picked = append(picked, i)
		}
	}
	return picked
}

// Spaced returns up to n evenly spaced ones of 0, …, total−1, ascending.
func Spaced(total, n int) []int {
	indices := make([]int, min(total, n))
	for i := range indices {
		indices[i] = i * total / len(indices)
	}
	return indices
}

// Largest lists, ascending, the places of at most so many of the largest values. Of equal ones it takes the first.
func Largest(values []float64, count int) []int {
	order := Indices(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	largest := order[:min(count, len(order))]
	slices.Sort(largest)
	return largest
}
