package dense

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBlocksCoverEachRowOnce(t *testing.T) {
	for _, n := range []int{0, 1, BlockSize, 2*BlockSize + 1} {
		next := 0
		for from, to := range Blocks(n) {
			if from != next || to <= from || to-from > BlockSize {
				t.Fatalf("%d rows: the block [%d, %d) follows row %d", n, from, to, next)
			}
			next = to
		}
		if next != n {
			t.Errorf("the blocks of %d rows end at %d", n, next)
		}
	}
}

func TestASampleTakesEveryIndexEquallyOften(t *testing.T) {
	const total, size, trials = 10, 3, 10_000
	rng := rand.New(rand.NewPCG(1, 1))
	var counts [total]float64
	for range trials {
		sample := Sample(rng, total, size)
		if !slices.IsSorted(sample) || len(slices.Compact(sample)) != size {
			t.Fatalf("got the sample %v", sample)
		}
		for _, i := range sample {
			counts[i]++
		}
	}
	for i, count := range counts {
		if math.Abs(count/trials-0.3) > 0.02 { // That is four standard errors.
			t.Errorf("index %d was taken %v times in %d", i, count, trials)
		}
	}
	if !slices.Equal(Sample(rng, 3, 5), []int{0, 1, 2}) {
		t.Error("a sample larger than the total does not take every index")
	}
}
