package papers

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/models/fit"
)

// These sentences are shared by the slides' protocols.
const (
	methodsNote = "Every method chooses its size, widths and smoothing from the training rows, with its default settings. " +
		"The MLP ensemble averages three networks."
	claimsNote = "Rows with a setting in their name lack one part of the method, to test a claim."
	testNote   = "A claim is answered by a paired t-test at the 5% level, over the splits of all columns. " +
		"Seeds on one split are averaged first, and the folds of one table get Nadeau and Bengio’s correction."
)

// leastSamples is the fewest samples that have a spread, so even the quick version keeps as many.
const leastSamples = 2

// method is a recipe, with the names under which the slides print it.
type method struct {
	recipe   string
	settings fit.Settings
	printed  []string
}

var methods = []method{
	{recipe: "hybrid"},
	{recipe: "prbfn2", printed: []string{"PRBFN2"}},
	{recipe: "prbfn", printed: []string{"PRBFN-LRT"}},
	{recipe: "prbfn-rbf", printed: []string{"PRBFN-AS-RBF"}},
	{recipe: "prbfn-mlp", printed: []string{"PRBFN-AS-MLP"}},
	{recipe: "two-stage"},
	{recipe: "linear", printed: []string{"Lin-1"}},
	{recipe: "knn", printed: []string{"KNN-cv-1"}},
	{recipe: "mlp", settings: fit.Settings{"starts": 3}, printed: []string{"MLP-ens-1"}},
	{recipe: "gp", printed: []string{"GP-map-1"}},
	{recipe: "rbf-kmeans"},
	{recipe: "rbf-ols", printed: []string{"RBF-OLS"}},
	{recipe: "rbf-em", printed: []string{"RBF-EM"}},
	{recipe: "rbf-tree", printed: []string{"RBF-Tree", "RBF-Reg-Tree"}},
}

// ablations each lack one part of the method, to test a claim about it.
var ablations = []method{
	{recipe: "prbfn2", settings: fit.Settings{"typing": "likelihood"}},
	{recipe: "prbfn2", settings: fit.Settings{"radii": "one"}},
	{recipe: "prbfn2", settings: fit.Settings{"sizing": "pruning"}},
	{recipe: "prbfn2", settings: fit.Settings{"pruning": "none"}},
	{recipe: "prbfn2", settings: fit.Settings{"pruning": "none", "placing": "random"}},
}

var allMethods = slices.Concat(methods, ablations)

func (m method) label() string {
	return experiments.Spec{Model: m.recipe, Settings: m.settings}.Label()
}

// row names the method as a table prints it, if it does, and otherwise by its recipe.
func (m method) row(table printedTable) Row {
	for _, name := range m.printed {
		if table.hasMethod(name) {
			return Row{Name: name, Recipe: m.label()}
		}
	}
	return Row{Name: m.label()}
}

// fitsOf gives each method the same spec. Trials name their row by the recipe.
func fitsOf(list []method, base experiments.Spec, column string, repeat int) []Fit {
	var fits []Fit
	for _, m := range list {
		spec := base
		spec.Model = m.recipe
		spec.Settings = m.settings
		fits = append(fits, Fit{Spec: spec, Trial: Trial{Row: m.label(), Column: column, Repeat: repeat}})
	}
	return fits
}

// addSamples adds so many tables from a generator, each with a fit of every method.
func (p *Plan) addSamples(column string, generate func(*rand.Rand) string, samples int, list []method) {
	for repeat := range samples {
		p.Batches = append(p.Batches, Batch{
			Name: sampleName(column, repeat),
			CSV:  generate(stream(column, repeat)),
			Fits: fitsOf(list, onSplit(repeat), column, repeat),
		})
	}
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

func (s slide) report(r *Report, table printedTable, outcomes []Outcome) error {
	r.Columns = table.Columns
	r.RowHeading = "Method"
	for _, column := range r.Columns {
		r.Headings = append(r.Headings, column+s.columnUnit)
	}
	r.Rows = s.rows(table)
	for _, row := range r.Rows {
		for _, column := range r.Columns {
			r.Cells = append(r.Cells, s.cell(table, row, column, outcomes))
		}
	}
	for _, column := range r.Columns {
		c := r.Cell("hybrid", column)
		if goal, ok := s.goals[column]; ok && c.Repeats > 0 {
			r.Targets = append(r.Targets, s.judgeGoal(c, goal))
		}
	}
	if s.prototypes {
		var err error
		r.Figures, err = prototypeFigures(r.Columns, outcomes)
		return err
	}
	r.Claims = append(r.Claims, s.claims(outcomes)...)
	return nil
}

// rows lists our methods, and then the printed ones that we lack.
func (s slide) rows(table printedTable) []Row {
	var rows []Row
	ours := map[string]bool{}
	for _, m := range s.methods {
		row := m.row(table)
		rows = append(rows, row)
		ours[row.Name] = true
	}
	for _, printed := range table.Rows {
		if !ours[printed.Method] {
			rows = append(rows, Row{Name: printed.Method, Quoted: true})
		}
	}
	return rows
}

func (s slide) cell(table printedTable, row Row, column string, outcomes []Outcome) Cell {
	c := newCell(row.Name, column, math.NaN())
	c.Published, c.PublishedSpread = table.figure(row.Name, column)
	values := c.gather(outcomes, cmp.Or(row.Recipe, row.Name), column, s.measure)
	c.setMean(values)
	if s.standardError {
		c.Spread /= Float(math.Sqrt(float64(c.Repeats)))
	}
	if column == s.guessed {
		return c
	}
	rival := c.Published
	if row.Name == "hybrid" {
		rival, _ = table.figure("PRBFN2", column)
	}
	if s.percent {
		c.compareAccuracy(rival, s.slack)
	} else {
		c.compareError(rival, s.slack)
	}
	return c
}

// judgeGoal says whether a cell of hybrid's reaches its goal.
func (s slide) judgeGoal(c Cell, goal float64) Finding {
	bound := "at most"
	met := float64(c.Measured) <= goal
	if s.percent {
		bound = "at least"
		met = float64(c.Measured) >= goal
	}
	statement := fmt.Sprintf("hybrid scores %s %v in column %s.", bound, goal, c.Column)
	return finding(statement, met, "It scores %s.", display.Number(c.Measured, 3))
}
