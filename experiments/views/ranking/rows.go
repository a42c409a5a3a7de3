package ranking

import (
	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/models/dense"
)

// rowTest is a paired test of two recipes' losses on the same held-out rows.
type rowTest struct {
	name string
	p    float64
	// total is the sum of the differences.
	total float64
}

// testRows sums the rows' differences within each independent unit: a row, a group or a stretch of time. Groups whose
// rows were split in some other way are still not independent, so they are summed too, and the larger p-value counts.
func testRows(ours, rival []member) (rowTest, error) {
	first, err := ours[0].losses()
	if err != nil {
		return rowTest{}, err
	}
	rows, differences, err := rowDifferences(first, ours, rival)
	if err != nil {
		return rowTest{}, err
	}
	ratio := ours[0].testedPerTrained()
	byUnit := gather(dense.Pick(first.Units, rows), differences)
	test := testSums(byUnit, ratio, countUnits(ours[0].validation().Kind, len(byUnit), len(rows)))
	if first.Groups != nil {
		byGroup := gather(dense.Pick(first.Groups, rows), differences)
		overGroups := testSums(byGroup, ratio, message.Count(len(byGroup), "group"))
		if overGroups.p > test.p {
			return overGroups, nil
		}
	}
	return test, nil
}

func countUnits(kind validate.Kind, units, rows int) string {
	switch {
	case units == rows:
		return message.Count(units, "held-out row")
	case kind == validate.ByTime:
		return message.Count(units, "period") + " of time"
	}
	return message.Count(units, "group")
}

// testSums tests the sums of n units' differences. Student's test would compare these very fits, but the question is about
// the recipes, and the luck of a fit's training rows is common to all that it predicts. So the variance of the mean is
//
//	(1 + tested/trained) · variance/n,
//
// which is Nadeau and Bengio's correction, with the variance taken from the units. For 5-fold cross-validation it is
// 2.25 times Student's, where two recipes that fit only noise have twice.
func testSums(units [][]float64, testedPerTrained float64, count string) rowTest {
	sums := make([]float64, len(units))
	for i, differences := range units {
		sums[i] = floats.Sum(differences)
	}
	correlation := testedPerTrained / (testedPerTrained + float64(len(sums)))
	return rowTest{
		name:  "corrected paired t-test over " + count,
		p:     validate.PairedTTest(sums, correlation),
		total: floats.Sum(sums),
	}
}

// rowDifferences sums, over pairs of fits on the same rows, each row's loss under ours less that under the rival. rows
// indexes the first fit's losses. A result keeps only a sample of a large test set, and each seed may keep another, so
// then the first pair alone counts.
func rowDifferences(first *experiments.HeldOutLosses, ours, rival []member) (rows []int, differences []float64, err error) {
	sums := map[int32]float64{}
	for i := range ours {
		pair, err := pairLosses(ours[i], rival[i])
		if err != nil {
			return nil, nil, err
		}
		for line, difference := range pair {
			sums[line] += difference
		}
		if len(pair) < ours[i].Summary.Metrics.Test.Rows {
			break
		}
	}
	for r, line := range first.Lines {
		if sum, ok := sums[line]; ok {
			rows = append(rows, r)
			differences = append(differences, sum)
		}
	}
	return rows, differences, nil
}

// pairLosses returns, by line, one fit's loss less another's, for the rows that both keep.
func pairLosses(ours, rival member) (map[int32]float64, error) {
	own, err := ours.losses()
	if err != nil {
		return nil, err
	}
	other, err := rival.losses()
	if err != nil {
		return nil, err
	}
	otherByLine := map[int32]float64{}
	for r, loss := range other.Model {
		otherByLine[other.Lines[r]] = loss
	}
	differences := map[int32]float64{}
	for r, line := range own.Lines {
		if otherLoss, ok := otherByLine[line]; ok {
			differences[line] = own.Model[r] - otherLoss
		}
	}
	return differences, nil
}
