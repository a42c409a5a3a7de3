package ranking

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit/mixed"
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

	bySplit := meansBySplit(ours.ranked, differences)
	if len(bySplit) == 1 {
		err := c.testOnOneSplit(ours.ranked, rival.ranked, differences)
		return c, err
	}
	testShare := ours.mean(func(m member) float64 { return m.Summary.Metrics.TestShare() })
	c.Test = "corrected resampled t-test over " + message.Count(len(bySplit), "split")
	c.P = Float(validate.PairedTTest(bySplit, testShare))
	return c, nil
}

// meansBySplit averages the differences of the members that were tested on the same rows, whose seeds are no new evidence.
func meansBySplit(members []member, differences []float64) []float64 {
	splits := make([]string, len(members))
	for i, m := range members {
		splits[i] = m.testedRows()
	}
	var means []float64
	for _, alike := range mixed.Runs(splits) {
		means = append(means, stat.Mean(dense.Pick(differences, alike), nil))
	}
	return means
}

// testOnOneSplit pairs the held-out rows. Where the seeds of single fits disagree, a difference must stand out from their
// luck too, so the larger of the two p-values counts. A cross-validation has that luck in its rows, which many fits share out.
func (c *Contrast) testOnOneSplit(ours, rival []member, bySeed []float64) error {
	opened := min(len(ours), maxOpenedPairs)
	ours, rival = ours[:opened], rival[:opened]
	key := fmt.Sprintf("rows %q %q", cacheKeys(ours), cacheKeys(rival))
	overRows, err := cached(ours[0].Cache, key, func() (rowTest, error) { return testRows(ours, rival) })
	if err != nil {
		return err
	}
	c.Test = overRows.name
	c.P = Float(overRows.p)

	// The opened fits keep a sample of the rows and seeds. One that points the other way is no support.
	pointsOtherWay := overRows.total*float64(c.Difference) <= 0
	if pointsOtherWay {
		c.P = 1
	}

	seedsDisagree := !validate.Tied(slices.Min(bySeed), slices.Max(bySeed))
	overSeeds := Float(validate.PairedTTest(bySeed, 0))
	if seedsDisagree && overSeeds > c.P && !ours[0].validation().CrossValidated {
		c.Test = "paired t-test over " + message.Count(len(bySeed), "seed")
		c.P = overSeeds
	}
	return nil
}
