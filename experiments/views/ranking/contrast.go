package ranking

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/experiments/validate"
	"basislab/internal/message"
)

// Contrast sets one group's held-out errors against a rival's, on the splits and seeds that they share.
type Contrast struct {
	Wins       int    `json:"wins"`
	Ties       int    `json:"ties"`
	Losses     int    `json:"losses"`
	Difference Float  `json:"difference" doc:"The mean of its error less the rival's."`
	Test       string `json:"test" doc:"The test, and what its pairs are."`
	P          Float  `json:"p" doc:"Two-sided."`
}

// maxOpenedPairs bounds the pairs of fits that are opened for their rows' losses.
const maxOpenedPairs = 5

// newContrast tests two ranked groups whose fits held rows out.
func newContrast(ours, rival *group) (Contrast, error) {
	var c Contrast
	differences := make([]float64, len(ours.ranked))
	for i, m := range ours.ranked {
		own, other := m.score(), rival.ranked[i].score()
		switch {
		case validate.Tied(own, other):
			c.Ties++
			continue
		case own < other:
			c.Wins++
		default:
			c.Losses++
		}
		differences[i] = own - other
	}
	c.Difference = Float(stat.Mean(differences, nil))
	first := ours.ranked[0]
	if first.Spec.SplitColumn != "" || len(differences) == 1 {
		err := c.testOnOneSplit(ours.ranked, rival.ranked, differences)
		return c, err
	}
	share := stat.Mean(ours.each(func(m Member) float64 { return m.Summary.Metrics.TestShare() }), nil)
	c.Test = "corrected resampled t-test over " + message.Count(len(differences), "split")
	c.P = Float(validate.PairedTTest(differences, share))
	return c, nil
}

// testOnOneSplit pairs the held-out rows. Where the seeds disagree, a difference must stand out from their luck too, so
// the larger of the two p-values counts.
func (c *Contrast) testOnOneSplit(ours, rival []Member, bySeed []float64) error {
	opened := min(len(ours), maxOpenedPairs)
	ours, rival = ours[:opened], rival[:opened]
	key := fmt.Sprint("rows", runIDs(ours), runIDs(rival))
	byRow, err := cached(ours[0].Cache, key, func() ([]float64, error) { return rowDifferences(ours, rival) })
	if err != nil {
		return err
	}
	c.Test = "paired t-test over " + message.Count(len(byRow), "held-out row")
	c.P = Float(validate.PairedTTest(byRow, 0))
	if stat.Mean(byRow, nil)*float64(c.Difference) <= 0 { // a sample of the rows or seeds that points the other way is no support
		c.P = 1
	}
	overSeeds := Float(validate.PairedTTest(bySeed, 0))
	if !validate.Tied(slices.Min(bySeed), slices.Max(bySeed)) && overSeeds > c.P {
		c.Test = "paired t-test over " + message.Count(len(bySeed), "seed")
		c.P = overSeeds
	}
	return nil
}

// rowDifferences sums, over pairs of fits on one split, each held-out row's loss under ours less that under the rival.
// A result keeps only a sample of a large test set, and each seed another, so then the first pair alone counts.
func rowDifferences(ours, rival []Member) ([]float64, error) {
	var lines []int32
	sums := map[int32]float64{}
	for i := range ours {
		ownLines, own, err := lossesOf(ours[i])
		if err != nil {
			return nil, err
		}
		_, other, err := lossesOf(rival[i])
		if err != nil {
			return nil, err
		}
		lines = slices.DeleteFunc(ownLines, func(line int32) bool {
			_, paired := other[line]
			return !paired
		})
		for _, line := range lines {
			sums[line] += own[line] - other[line]
		}
		if len(lines) < ours[i].Summary.Metrics.Test.Rows {
			break
		}
	}
	differences := make([]float64, len(lines))
	for i, line := range lines {
		differences[i] = sums[line]
	}
	return differences, nil
}

// lossesOf returns the lines of the held-out rows that a member keeps, and the loss on each.
func lossesOf(m Member) ([]int32, map[int32]float64, error) {
	r, err := m.Open()
	if err != nil {
		return nil, nil, err
	}
	losses := map[int32]float64{}
	for i, loss := range r.Losses(r.Detail.Test) {
		losses[r.Detail.Test.Lines[i]] = loss
	}
	return slices.Clone(r.Detail.Test.Lines), losses, nil
}

func runIDs(members []Member) []string {
	ids := make([]string, len(members))
	for i, m := range members {
		ids[i] = m.RunID
	}
	return ids
}
