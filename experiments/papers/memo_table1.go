package papers

import (
	"fmt"
	"math"
	"strings"

	"basislab/models/sphere"
)

var memoTable1 = &Reproduction{
	Name:    "memo-table1",
	Title:   "A sigmoid from a few Gaussians",
	Summary: "How closely three Gaussians at a fixed ratio of scales match a sigmoid’s radial profile.",
	Measure: "ε, the squared error over the profile’s own square. Lower is better.",
	Protocol: []string{
		"The profile 1/(1 + C·exp(r²)) is fitted over all r ≥ 0 by a sum of Gaussians, with their heights by least squares.",
		"The memo has three Gaussians. We also try five, beside the same published figure.",
	},
	Assumptions: []string{
		"The memo does not print its scales. Ours rise by a factor of 1.5, and one common factor is optimised for each C.",
		"No height exceeds 100 times the profile’s. Without a bound, the best scales merge and the heights grow without limit.",
	},
	key:    "memo_table1",
	report: reportTable1,
}

func reportTable1(r *Report, table printedTable, _ []Outcome) error {
	r.Columns = []string{"eps", "eps_five"}
	r.RowHeading = "C"
	r.Headings = []string{"ε with 3 Gaussians", "ε with 5 Gaussians"}
	var worstOfThree, worstOfFive Float
	for _, row := range table.Rows {
		three := epsilonCell(row, "eps", 3)
		five := epsilonCell(row, "eps_five", 5)
		r.Rows = append(r.Rows, Row{Name: three.Row})
		r.Cells = append(r.Cells, three, five)
		worstOfThree = max(worstOfThree, three.Ratio)
		worstOfFive = max(worstOfFive, five.Ratio)
	}
	const evidence = "The largest ratio is %.2g."
	r.Targets = []Finding{
		finding("Three Gaussians are at or below the published ε for every C.", worstOfThree <= 1, evidence, worstOfThree),
		finding("Five are at most half of it.", worstOfFive <= 0.5, evidence, worstOfFive),
	}
	return nil
}

// epsilonCell matches the profile of a row's C with so many Gaussians.
func epsilonCell(row printedRow, column string, gaussians int) Cell {
	c := newCell(fmt.Sprint(row.C), column, row.Eps)
	c.Measured = Float(sphere.Unbounded(math.Log(row.C)).WithRatio(gaussians, 1).Epsilon)
	c.Explorer = explorerAt(row.C, fmt.Sprint("count=", gaussians), "scales")
	c.compareError(c.Published, 0)
	return c
}

// explorerAt opens a section of the explorer on a unit whose C is given: ln C = −(θ + |w|).
func explorerAt(c float64, query, section string) string {
	const norm = 4 // The explorer starts with this |w|.
	theta := -math.Log(c) - norm
	whole := fmt.Sprintf("norm=%d&theta=%.6g&%s", norm, theta, query)
	return strings.TrimSuffix(whole, "&") + "#" + section
}
