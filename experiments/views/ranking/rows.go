package ranking

import (
	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit/mixed"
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
	kind := ours[0].validation().Kind
	units := dense.Pick(first.Units, rows)
	test := testOver(kind, units, differences, ours[0].varianceFactor())
	if first.Groups != nil && kind != validate.ByGroups {
		groups := numberLabels(dense.Pick(first.Groups, rows))
		overGroups := testOver(validate.ByGroups, groups, differences, ours[0].varianceFactor())
		if overGroups.p > test.p {
			return overGroups, nil
		}
	}
	return test, nil
}

func numberLabels(labels []string) []int {
	numbers := make([]int, len(labels))
	for number, rows := range mixed.Runs(labels) {
		for _, r := range rows {
			numbers[r] = number
		}
	}
	return numbers
}

// testOver tests the rows' differences, given each row's unit. Periods are numbered in the order of time.
func testOver(kind validate.Kind, units []int, differences []float64, varianceFactor float64) rowTest {
	count := len(mixed.Runs(units))
	scheme := validate.Scheme{Kind: validate.ByGroups, Groups: units}
	noun := message.Count(count, "group")
	if kind == validate.ByTime {
		scheme = validate.Scheme{Kind: kind, Times: make([]float64, len(units))}
		for r, unit := range units {
			scheme.Times[r] = float64(unit)
		}
		noun = message.Count(count, "period") + " of time"
	} else if count == len(units) {
		noun = message.Count(count, "held-out row")
	}
	test := rowTest{name: "corrected paired t-test over " + noun, p: 1, total: floats.Sum(differences)}
	if count > 1 {
		test.p = scheme.MeanOver(dense.Indices(len(units)), differences).P(varianceFactor)
	}
	return test
}

// crossValidationFactor is for folds that train on each other's test rows. The true factor runs from 1, where the inputs
// decide the difference, to 2, where both recipes fit only noise. Over simulated tables of both sorts, 1.5 called equally
// good recipes different under 5% of the time, and 2 halved the real leads that were found among 20 groups.
const crossValidationFactor = 1.5

// varianceFactor corrects the variance of a mean over held-out rows. As it stands, that compares these very fits. But the
// question is about the recipes, and the luck of a fit's training rows is common to all that it predicts.
//
// Source: Nadeau and Bengio (2003), Inference for the generalization error, for 1 + test rows/training rows.
func (m member) varianceFactor() float64 {
	if m.validation().CrossValidated {
		return crossValidationFactor
	}
	return 1 + float64(m.Summary.Metrics.Test.Rows)/float64(m.Summary.Metrics.Train.Rows)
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
