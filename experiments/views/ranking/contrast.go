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
		own := m.score()
		other := rival.ranked[i].score()
		if validate.Tied(own, other) {
			c.Ties++
			continue
		}
		differences[i] = own - other
		if own < other {
			c.Wins++
		} else {
			c.Losses++
		}
	}
	c.Difference = Float(stat.Mean(differences, nil))

	oneSplit := ours.ranked[0].Spec.SplitColumn != "" || len(differences) == 1
	if oneSplit {
		err := c.testOnOneSplit(ours.ranked, rival.ranked, differences)
		return c, err
	}
	testShare := ours.mean(func(m member) float64 { return m.Summary.Metrics.TestShare() })
	c.Test = "corrected resampled t-test over " + message.Count(len(differences), "split")
	c.P = Float(validate.PairedTTest(differences, testShare))
	return c, nil
}

// testOnOneSplit pairs the held-out rows. Where the seeds disagree, a difference must stand out from their luck too, so
// the larger of the two p-values counts.
func (c *Contrast) testOnOneSplit(ours, rival []member, bySeed []float64) error {
	opened := min(len(ours), maxOpenedPairs)
	ours, rival = ours[:opened], rival[:opened]
	key := fmt.Sprintf("rows %q %q", cacheKeys(ours), cacheKeys(rival))
	byRow, err := cached(ours[0].Cache, key, func() ([]float64, error) { return rowDifferences(ours, rival) })
	if err != nil {
		return err
	}
	c.Test = "paired t-test over " + message.Count(len(byRow), "held-out row")
	c.P = Float(validate.PairedTTest(byRow, 0))

	// The opened fits keep a sample of the rows and seeds. One that points the other way is no support.
	pointsOtherWay := stat.Mean(byRow, nil)*float64(c.Difference) <= 0
	if pointsOtherWay {
		c.P = 1
	}

	seedsDisagree := !validate.Tied(slices.Min(bySeed), slices.Max(bySeed))
	overSeeds := Float(validate.PairedTTest(bySeed, 0))
	if seedsDisagree && overSeeds > c.P {
		c.Test = "paired t-test over " + message.Count(len(bySeed), "seed")
		c.P = overSeeds
	}
	return nil
}

// rowDifferences sums, over pairs of fits on one split, each held-out row's loss under ours less that under the rival.
// A result keeps only a sample of a large test set, and each seed another, so then the first pair alone counts.
func rowDifferences(ours, rival []member) ([]float64, error) {
	var paired []int32
	sums := map[int32]float64{}
	for i := range ours {
		own, err := ours[i].losses()
		if err != nil {
			return nil, err
		}
		other, err := rival[i].losses()
		if err != nil {
			return nil, err
		}
		paired = nil
		for _, line := range own.lines {
			if otherLoss, ok := other.byLine[line]; ok {
				paired = append(paired, line)
				sums[line] += own.byLine[line] - otherLoss
			}
		}
		if len(paired) < ours[i].Summary.Metrics.Test.Rows {
			break
		}
	}
	differences := make([]float64, len(paired))
	for i, line := range paired {
		differences[i] = sums[line]
	}
	return differences, nil
}
