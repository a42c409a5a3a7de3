package papers

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/models/fit"
)

// method is a recipe, with the names under which the slides print it.
type method struct {
	recipe   string
	settings fit.Settings
	printed  []string
}

var methods = []method{
	{"hybrid", nil, nil},
	{"prbfn2", nil, []string{"PRBFN2"}},
	{"prbfn", nil, []string{"PRBFN-LRT"}},
	{"prbfn-rbf", nil, []string{"PRBFN-AS-RBF"}},
	{"prbfn-mlp", nil, []string{"PRBFN-AS-MLP"}},
	{"two-stage", nil, nil},
	{"linear", nil, []string{"Lin-1"}},
	{"knn", nil, []string{"KNN-cv-1"}},
	{"mlp", fit.Settings{"starts": 3}, []string{"MLP-ens-1"}},
	{"gp", nil, []string{"GP-map-1"}},
	{"rbf-kmeans", nil, nil},
	{"rbf-ols", nil, []string{"RBF-OLS"}},
	{"rbf-em", nil, []string{"RBF-EM"}},
	{"rbf-tree", nil, []string{"RBF-Tree", "RBF-Reg-Tree"}},
}

// ablations each lack one part of the method, to test a claim about it.
var ablations = []method{
	{"prbfn2", fit.Settings{"typing": "likelihood"}, nil},
	{"prbfn2", fit.Settings{"radii": "one"}, nil},
	{"prbfn2", fit.Settings{"sizing": "pruning"}, nil},
	{"prbfn2", fit.Settings{"pruning": "none"}, nil},
	{"prbfn2", fit.Settings{"pruning": "none", "placing": "random"}, nil},
}

var allMethods = slices.Concat(methods, ablations)

func (m method) label() string {
	return experiments.Spec{Model: m.recipe, Settings: m.settings}.Label()
}

// fitsOf gives each method the same spec. Trials name their row by the recipe.
func fitsOf(list []method, base experiments.Spec, column string, repeat int) (fits []Fit) {
	for _, m := range list {
		spec := base
		spec.Model, spec.Settings = m.recipe, m.settings
		fits = append(fits, Fit{spec, Trial{Row: m.label(), Column: column, Repeat: repeat}})
	}
	return fits
}

// slide is how one table of the slides is scored.
type slide struct {
	methods []method
	measure func(Outcome) float64
	// slack is half the last printed digit.
	slack float64
	// percent marks accuracies, and standardError a spread that is one.
	percent, standardError bool
	// goals are hybrid's, by column.
	goals map[string]float64
	// columnUnit follows each column's name in its heading.
	columnUnit string
	// guessed is a column whose task may not be the published one.
	guessed string
	// oneSplit lists the columns whose repeats are seeds on the same rows, and folded is one whose repeats are folds of one
	// table. Any other column has a separate sample for each repeat.
	oneSplit []string
	folded   string
	// prototypes marks a table that shows its networks. Its methods are held to sizes that differ, so it tests no claim.
	prototypes bool
}

func (s slide) report(r *Report, table printed, outcomes []Outcome) (err error) {
	r.Columns = table.Columns
	r.RowHeading = "Method"
	for _, column := range r.Columns {
		r.Headings = append(r.Headings, column+s.columnUnit)
	}
	var ours []string
	for _, m := range s.methods {
		row := Row{Name: m.label()}
		for _, printedRow := range table.Rows {
			if slices.Contains(m.printed, printedRow.Method) {
				row = Row{Name: printedRow.Method, Recipe: m.label()}
			}
		}
		r.Rows, ours = append(r.Rows, row), append(ours, row.Name)
	}
	for _, row := range table.Rows {
		if !slices.Contains(ours, row.Method) {
			r.Rows = append(r.Rows, Row{Name: row.Method, Quoted: true})
		}
	}
	for _, row := range r.Rows {
		for _, column := range r.Columns {
			c := s.cell(table, row, column, outcomes)
			r.Cells = append(r.Cells, c)
			if goal, set := s.goals[column]; set && row.Name == "hybrid" && c.Repeats > 0 {
				bound, met := "at most", float64(c.Measured) <= goal
				if s.percent {
					bound, met = "at least", float64(c.Measured) >= goal
				}
				r.Targets = append(r.Targets, finding(fmt.Sprintf("hybrid scores %s %v in column %s.", bound, goal, column), met, "It scores %s.", display.Number(c.Measured, 3)))
			}
		}
	}
	if s.prototypes {
		r.Figures, err = prototypeFigures(r.Columns, outcomes)
	} else {
		r.Claims = append(r.Claims, s.claims(outcomes)...)
	}
	return err
}

func (s slide) cell(table printed, row Row, column string, outcomes []Outcome) Cell {
	c := newCell(row.Name, column, math.NaN())
	c.Published, c.PublishedSpread = table.figure(row.Name, column)
	if c.setMean(c.gather(outcomes, cmp.Or(row.Recipe, row.Name), column, s.measure)); s.standardError {
		c.Spread /= Float(math.Sqrt(float64(c.Repeats)))
	}
	rival := c.Published
	if row.Name == "hybrid" {
		rival, _ = table.figure("PRBFN2", column)
	}
	if column != s.guessed {
		if c.compare(rival, s.slack); s.percent {
			c.Lost = c.Measured < rival-Float(s.slack)
		}
	}
	return c
}

func (t printed) figure(method, column string) (mean, spread Float) {
	for _, row := range t.Rows {
		if at := slices.Index(t.Columns, column); row.Method == method && row.Mean[at] != nil {
			return Float(*row.Mean[at]), Float(*row.Spread[at])
		}
	}
	return absent, absent
}
