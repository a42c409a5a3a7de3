package papers

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/models/fit"
)

const (
	table2Key     = "memo_table2"
	table2Samples = 15
)

var memoTable2 = &Reproduction{
	Name:    "memo-table2",
	Title:   "Four schemes on five functions",
	Summary: "Sigmoids, constrained sigmoids, Gaussians and multiscale Gaussians, with two to four units each.",
	Measure: "L2 is Σ(F − f)²/ΣF², with no root, and L∞ is max|F − f|/max|F|. Medians and quartiles. Lower is better.",
	Protocol: append(slices.Clone(memoProtocol),
		"A row is named by its function, its scheme and its number of units or centres. A multiscale centre has two Gaussians."),
	Assumptions: []string{
		"Points are uniform in x and free of noise. " +
			"The memo has one sample; we take the median of 15, and every scheme sees the same ones.",
		"Each fit is the least training error of 30 Levenberg-Marquardt starts, and of 10 more grown from one unit fewer. " +
			"The leaders take up to 1,000 steps.",
		"The printed test L∞ of F3 multiscale_grbf 3, 0.140, cannot hold beside its L2. It is shown as printed.",
	},
	key:    table2Key,
	plan:   planTable2,
	report: reportTable2,
}

func table2RowName(row printedRow) string {
	return fmt.Sprint(row.Function, " ", row.Scheme, " ", row.Centres)
}

func planTable2(_ Tables, count repeats) Plan {
	var plan Plan
	for repeat := range count.of(table2Samples) {
		for _, function := range memoFunctions {
			batch, norms := function.sample(repeat)
			for _, row := range published()[table2Key].Rows {
				if row.Function != function.name {
					continue
				}
				batch.Fits = append(batch.Fits, Fit{
					Spec:  memoSpec(repeat, fit.Settings{"scheme": row.Scheme, "units": row.Centres}),
					Trial: Trial{Row: table2RowName(row), Repeat: repeat, Norms: norms},
				})
			}
			plan.Batches = append(plan.Batches, batch)
		}
	}
	return plan
}

func trainLinf(o Outcome) float64 {
	return float64(*o.Summary.Metrics.Train.Worst) / o.Norms[trainLargest]
}

func trainL2(o Outcome) float64 {
	return squaredError(o.Summary.Metrics.Train) / o.Norms[trainSumOfSquares]
}

func testLinf(o Outcome) float64 {
	return float64(*o.Summary.Metrics.Test.Worst) / o.Norms[testLargest]
}

func testL2(o Outcome) float64 {
	return squaredError(o.Summary.Metrics.Test) / o.Norms[testSumOfSquares]
}

// squaredError is summed over the rows.
func squaredError(s *experiments.Scores) float64 { return float64(*s.MSE) * float64(s.Rows) }

func reportTable2(r *Report, table printedTable, outcomes []Outcome) error {
	r.Columns = []string{"train_linf", "train_l2", "test_linf", "test_l2"}
	r.RowHeading = "Function, scheme, units"
	r.Headings = []string{"Training L∞", "Training L2", "Test L∞", "Test L2"}
	var trainRatios, testRatios []float64
	for _, row := range table.Rows {
		name := table2RowName(row)
		addCell := func(column string, printed float64, measure func(Outcome) float64) Cell {
			c := newCell(name, column, printed)
			values := c.gather(outcomes, name, "", measure)
			c.setMedian(values)
			c.compareError(c.Published, 0)
			r.Cells = append(r.Cells, c)
			return c
		}
		r.Rows = append(r.Rows, Row{Name: name})
		addCell("train_linf", row.TrainLinf, trainLinf)
		train := addCell("train_l2", row.TrainL2, trainL2)
		addCell("test_linf", row.TestLinf, testLinf)
		test := addCell("test_l2", row.TestL2, testL2)
		if test.Repeats > 0 {
			trainRatios = append(trainRatios, float64(train.Ratio))
			testRatios = append(testRatios, float64(test.Ratio))
		}
	}
	if len(testRatios) == len(table.Rows) {
		r.Targets = table2Targets(testRatios)
		r.Notes = append(r.Notes, convergenceNote(trainRatios))
	}
	return nil
}

// table2Targets judges each row's test L2 over the published one.
func table2Targets(ratios []float64) []Finding {
	halved := floats.Count(func(ratio float64) bool { return ratio <= 0.5 }, ratios)
	middle := median(ratios)
	return []Finding{
		finding("Test L2 is at most half the published figure in at least 28 rows.", halved >= 28,
			"It is in %d of %d.", halved, len(ratios)),
		finding("The median row is ten times better.", middle <= 0.1,
			"It is %s times better.", display.Number(1/middle, 2)),
	}
}

// convergenceNote takes each row's training L2 over the published one.
func convergenceNote(ratios []float64) string {
	return fmt.Sprintf("The 1992 ranking partly reflects unconverged training. "+
		"With the same units, the median row’s training L2 here is %s times lower. "+
		"And twice (F3 grbf, F5 constrained_mlp) the memo’s four units train worse than its three, which no converged fit can.",
		display.Number(1/median(ratios), 2))
}
