package papers

import (
	"fmt"
	"math"
	"slices"

	"basislab/experiments/views/display"
	"basislab/models/sphere"
)

const table3Samples = 30

var memoTable3 = &Reproduction{
	Name:    "memo-table3",
	Title:   "Are trained sigmoids Gaussians?",
	Summary: "C and |w| of each trained unit. A sigmoid has a Gaussian’s shape only if C is well above 1.",
	Measure: "C = exp(−(θ + |w|)) and |w|, with each network’s units in falling order of C. Medians and quartiles.",
	Protocol: append(slices.Clone(memoProtocol),
		"F1 has two sigmoids and the rest have three.",
		"Each network is trained by plain gradient descent, as in 1992, and by our solver."),
	Assumptions: []string{
		"The memo has one network for each function, and we have 30, each on its own sample. " +
			"Single units cannot be expected to agree; the share with C ≥ 1 can.",
		"Gradient descent starts from weights uniform in [−1, 1] and takes 100,000 steps on all rows. " +
			"Its rate halves whenever the error rises.",
	},
	key:    "memo_table3",
	plan:   planTable3,
	report: reportTable3,
}

// solver is a way to train the networks, with its two columns of the report.
type solver struct {
	setting, label      string
	cColumn, normColumn string
}

var solvers = []solver{
	{setting: "gradient", label: "gradient descent", cColumn: "C", normColumn: "w_norm"},
	{setting: "lm", label: "our solver", cColumn: "C_lm", normColumn: "w_norm_lm"},
}

func planTable3(_ Tables, count repeats) Plan {
	var plan Plan
	for repeat := range count.of(table3Samples) {
		for _, function := range memoFunctions {
			batch, _ := function.sample(repeat)
			for _, s := range solvers {
				batch.Fits = append(batch.Fits, Fit{
					Spec:  function.mlpSpec(repeat, s.setting),
					Trial: Trial{Row: function.name, Column: s.setting, Repeat: repeat},
				})
			}
			plan.Batches = append(plan.Batches, batch)
		}
	}
	return plan
}

// networkKey names the network of one trial.
type networkKey struct {
	function, solver string
	repeat           int
}

func keyOf(o Outcome) networkKey {
	return networkKey{function: o.Row, solver: o.Column, repeat: o.Repeat}
}

// table3 is the finished trials, with each network's sigmoids in falling order of C.
type table3 struct {
	outcomes []Outcome
	networks map[networkKey][]sphere.Ridge
}

func openTable3(outcomes []Outcome) (table3, error) {
	t := table3{outcomes: outcomes, networks: map[networkKey][]sphere.Ridge{}}
	for _, o := range outcomes {
		if o.Summary == nil {
			continue
		}
		result, err := o.Open()
		if err != nil {
			return table3{}, err
		}
		t.networks[keyOf(o)], _ = sigmoidsOf(result.Model)
	}
	return t, nil
}

// shareRow names the last row of the report.
const shareRow = "share with C ≥ 1"

func reportTable3(r *Report, table printedTable, outcomes []Outcome) error {
	r.RowHeading = "Function, unit"
	for _, s := range solvers {
		r.Columns = append(r.Columns, s.cColumn, s.normColumn)
		r.Headings = append(r.Headings, "C, "+s.label, "|w|, "+s.label)
	}
	trained, err := openTable3(outcomes)
	if err != nil {
		return err
	}
	for _, row := range table.Rows {
		name := fmt.Sprint(row.Function, " ", row.Unit)
		r.Rows = append(r.Rows, Row{Name: name})
		for _, s := range solvers {
			r.Cells = append(r.Cells,
				trained.measureUnit(newCell(name, s.cColumn, row.C), row, s, finiteC),
				trained.measureUnit(newCell(name, s.normColumn, row.Norm), row, s, sphere.Ridge.Norm))
		}
	}
	r.Rows = append(r.Rows, Row{Name: shareRow})
	for _, s := range solvers {
		trained.reportShare(r, table, s)
	}
	return nil
}

func finiteC(sigmoid sphere.Ridge) float64 {
	const largestLog = 700 // A float64 overflows a little beyond its exponential.
	return math.Exp(min(logC(sigmoid), largestLog))
}

// measureUnit fills in a cell with the median of a figure of a row's unit, over one solver's networks.
func (t table3) measureUnit(c Cell, row printedRow, s solver, figure func(sphere.Ridge) float64) Cell {
	values := c.gather(t.outcomes, row.Function, s.setting, func(o Outcome) float64 {
		return figure(t.networks[keyOf(o)][row.Unit-1])
	})
	c.setMedian(values)
	c.Ratio = c.Measured / c.Published
	return c
}

// reportShare adds the share of a solver's sigmoids that have C ≥ 1, and the claim that rests on it.
func (t table3) reportShare(r *Report, table printedTable, s solver) {
	printedAboveOne := 0
	for _, row := range table.Rows {
		if row.C >= 1 {
			printedAboveOne++
		}
	}
	units, aboveOne, trainErrors := t.tally(s)
	c := newCell(shareRow, s.cColumn, float64(printedAboveOne)/float64(len(table.Rows)))
	c.Repeats = units
	if units > 0 {
		c.Measured = Float(aboveOne) / Float(units)
		c.Ratio = c.Measured / c.Published
		claim := finding("Under "+s.label+", most trained sigmoids are not Gaussians.", c.Measured < 0.5,
			"%d of %d units (%s) have C ≥ 1; the memo has %d of %d. The median training error is %s of the variance.",
			aboveOne, units, display.Percent(c.Measured), printedAboveOne, len(table.Rows),
			display.Number(median(trainErrors), 1))
		r.Claims = append(r.Claims, claim)
	}
	r.Cells = append(r.Cells, c)
}

// tally counts a solver's sigmoids and those with C ≥ 1, and lists its networks' training errors.
func (t table3) tally(s solver) (units, aboveOne int, trainErrors []float64) {
	for _, o := range t.outcomes {
		if o.Summary == nil || o.Column != s.setting {
			continue
		}
		trainErrors = append(trainErrors, trainError(o))
		for _, sigmoid := range t.networks[keyOf(o)] {
			units++
			if logC(sigmoid) >= 0 {
				aboveOne++
			}
		}
	}
	return units, aboveOne, trainErrors
}
