package experiments

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/importer"
	"basislab/models/table"
)

const (
	// evidenceRows is how many rows judge whether a network predicts a column.
	evidenceRows = 200
	// mostAssignments bounds that work. Of a wider table, the first and last columns are tried as the target.
	mostAssignments = 40
	// A network predicts a column if it leaves at most mostUnexplained of its
	// variance. Another assignment that does so too must leave clearMargin times as much.
	mostUnexplained = 0.9
	clearMargin     = 2
)

// assignment is one way to match a table's columns to a network.
type assignment struct {
	// target is nil for a table of inputs alone.
	target *table.Column
	inputs []*table.Column
	// unexplained is the mean squared error over the target's variance, or +Inf if it cannot be measured.
	unexplained float64
}

// assigner finds which columns are a network's inputs and its target.
type assigner struct {
	network *importer.Import
	table   *table.Table
	// columns leaves out one that marks a split, and usable also those that a fit would leave out.
	columns, usable []*table.Column
	// named holds the inputs, if their names are known.
	named []*table.Column
	// rows lists the rows that judge an assignment.
	rows []int
	// numbers holds those rows of each column that has been read as an input.
	numbers map[*table.Column][]float64
}

// assignColumns names a network's inputs and target after a table's columns.
// targetGiven says that the user named the target, and hasNoTarget that they said there is none.
func assignColumns(network *importer.Import, t *table.Table, targetGiven, hasNoTarget bool) error {
	a, err := newAssigner(network, t)
	if err != nil {
		return err
	}
	m := network.Model
	var chosen assignment
	switch {
	case hasNoTarget:
		chosen, err = a.withoutTarget()
	case targetGiven || network.TargetNamed && t.Find(m.Target.Name) != nil:
		chosen, err = a.withNamedTarget()
	default:
		chosen, err = a.findTarget()
	}
	if err != nil {
		return err
	}
	if !network.Named {
		note(network, "The file does not name its inputs, so they were taken in the table's order: %s.",
			message.QuoteList(namesOf(chosen.inputs)))
		if err := network.NameInputs(namesOf(chosen.inputs)); err != nil {
			return err
		}
	}
	if chosen.target == nil {
		for t.Find(m.Target.Name) != nil {
			m.Target.Name += "'"
		}
		return nil
	}
	m.Target = spelledAsBooleans(m.Target, chosen.target)
	m.Target.Name = chosen.target.Name
	network.TargetNamed = true
	worseThanConstant := chosen.unexplained > 1 && !math.IsInf(chosen.unexplained, 1)
	if worseThanConstant && !network.ModelFile {
		note(network, "The network predicts %s worse than a constant does. Check the target, "+
			"and the order and scaling of the inputs.",
			message.Quote(m.Target.Name))
	}
	return checkTargetIsNoInput(m, t.Find)
}

func newAssigner(network *importer.Import, t *table.Table) (*assigner, error) {
	a := &assigner{network: network, table: t, numbers: map[*table.Column][]float64{}}
	a.rows = dense.Spaced(t.Rows(), evidenceRows)
	for _, column := range t.Columns {
		if column.IsSplit() {
			continue
		}
		a.columns = append(a.columns, column)
		if column.Unusable() == "" {
			a.usable = append(a.usable, column)
		}
	}
	if !network.Named {
		return a, nil
	}
	for j := range network.Model.Inputs {
		column, err := a.findInput(&network.Model.Inputs[j])
		if err != nil {
			return nil, err
		}
		a.named = append(a.named, column)
	}
	return a, nil
}

// findInput allows for an exporter that turns "length (cm)" into "length__cm_", and gives the input its true name back.
func (a *assigner) findInput(in *models.Input) (*table.Column, error) {
	column, err := a.table.Require(in.Name)
	if err == nil || a.network.ModelFile {
		return column, err
	}
	var alike []*table.Column
	for _, column := range a.columns {
		if lettersAndDigits(column.Name) == lettersAndDigits(in.Name) {
			alike = append(alike, column)
		}
	}
	if len(alike) != 1 || slices.Contains(a.named, alike[0]) {
		return nil, err
	}
	note(a.network, "The network's input %s was taken for the column %s.", message.Quote(in.Name), message.Quote(alike[0].Name))
	in.Name = alike[0].Name
	return alike[0], nil
}

func lettersAndDigits(name string) string {
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	return strings.Join(strings.FieldsFunc(name, isOther), "")
}

func namesOf(columns []*table.Column) (names []string) {
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return names
}

// inputsBeside returns the inputs that go with a target, or nil if the table has too few or too many columns.
func (a *assigner) inputsBeside(target *table.Column) []*table.Column {
	if a.named != nil {
		return a.named
	}
	for _, columns := range [][]*table.Column{a.usable, a.columns} {
		others := without(columns, target)
		if len(others) == len(a.network.Model.Inputs) {
			return others
		}
	}
	return nil
}

func (a *assigner) withNamedTarget() (assignment, error) {
	target, err := a.table.Require(a.network.Model.Target.Name)
	if err != nil {
		return assignment{}, err
	}
	inputs := a.inputsBeside(target)
	if inputs == nil {
		others := namesOf(without(a.columns, target))
		return assignment{}, message.Errorf("the network has %s, and beside the target the table has %s; name the inputs, "+
			"in the network's order, from %s",
			message.Count(len(a.network.Model.Inputs), "input"), message.Count(len(others), "column"), message.QuoteList(others))
	}
	return a.judge(target, inputs), nil
}

// findTarget takes the only column that can be the target, or else the one that the network clearly predicts.
func (a *assigner) findTarget() (assignment, error) {
	targets := a.possibleTargets()
	if len(targets) == 0 {
		return a.withoutTarget()
	}
	tried := slices.Clone(targets)
	if len(tried) > mostAssignments {
		tried = slices.Delete(tried, mostAssignments/2, len(tried)-mostAssignments/2)
	}
	var ranked []assignment
	for _, target := range tried {
		ranked = append(ranked, a.judge(target, a.inputsBeside(target)))
	}
	slices.SortStableFunc(ranked, func(x, y assignment) int { return cmp.Compare(x.unexplained, y.unexplained) })
	best := ranked[0]
	rivalled := len(ranked) > 1 && ranked[1].unexplained <= min(mostUnexplained, clearMargin*best.unexplained)
	switch {
	case best.unexplained <= mostUnexplained && !rivalled:
		note(a.network, "%s was taken for the target, since the network's predictions match it.", message.Quote(best.target.Name))
	case len(targets) == 1 && !a.network.TargetNamed:
		note(a.network, "%s was taken for the target, since no other column can be.", message.Quote(best.target.Name))
	case a.named != nil && best.unexplained > mostUnexplained:
		return a.withoutTarget()
	default:
		return assignment{}, message.Errorf("the network's predictions do not show which column is its target; "+
			"name the target, from %s, or give none as the target if the table has only inputs",
			message.QuoteList(namesOf(targets)))
	}
	return best, nil
}

// possibleTargets lists the columns that have the target's type, and leave the right number of inputs with theirs.
func (a *assigner) possibleTargets() (targets []*table.Column) {
	notNumbers := map[*table.Column]bool{}
	for _, column := range a.columns {
		_, err := column.Values(table.Number) // a category of true and false can be read so
		notNumbers[column] = column.Type != table.Number && err != nil
	}
	for _, target := range without(a.usable, a.named...) {
		if notNumbers[target] && !a.network.Model.Classifies() {
			continue
		}
		inputs := a.inputsBeside(target)
		if inputs == nil {
			continue
		}
		if a.named != nil || !slices.ContainsFunc(inputs, func(column *table.Column) bool { return notNumbers[column] }) {
			targets = append(targets, target)
		}
	}
	return targets
}

// withoutTarget takes the table for one of inputs alone.
func (a *assigner) withoutTarget() (assignment, error) {
	inputs := a.inputsBeside(nil)
	if inputs == nil {
		return assignment{}, message.Errorf("the network has %s, and the table's columns are %s; name the inputs, "+
			"in the network's order, and the target",
			message.Count(len(a.network.Model.Inputs), "input"), message.QuoteList(namesOf(a.columns)))
	}
	return assignment{inputs: inputs}, nil
}

// judge measures how well the network predicts a target from some inputs.
func (a *assigner) judge(target *table.Column, inputs []*table.Column) assignment {
	judged := assignment{target: target, inputs: inputs, unexplained: math.Inf(1)}
	m := a.network.Model
	raw := dense.New(len(inputs), len(a.rows))
	for j, column := range inputs {
		if a.numbers[column] == nil {
			a.numbers[column] = a.read(m.Inputs[j].Variable, column)
		}
		copy(raw.Row(j), a.numbers[column])
	}
	y := a.read(spelledAsBooleans(m.Target, target), target)
	known := presentRows(y)
	kind := targetKindOf(m.Target)
	if len(known) < 2 || kind.firstImpossible(y) >= 0 {
		return judged
	}
	predictions := m.Interpret(m.Scores(raw.PickCols(known)))
	share := unexplainedShare(predictions, kind.perfectPredictions(dense.Pick(y, known)))
	if !math.IsNaN(share) {
		judged.unexplained = share
	}
	return judged
}

// read returns a column's raw values in the rows that judge. One that cannot be read is all gaps,
// and its fault is reported later.
func (a *assigner) read(v models.Variable, column *table.Column) []float64 {
	v.Name = column.Name
	values, err := v.Read(a.table)
	if err != nil {
		return slices.Repeat([]float64{math.NaN()}, len(a.rows))
	}
	return dense.Pick(values, a.rows)
}

// unexplainedShare is 1 − R². For classes it is over their indicators: the Brier score, relative to that of their shares.
func unexplainedShare(predictions, truth dense.Matrix) float64 {
	var errors, deviations float64
	for o, values := range truth.RowSlices() {
		mean := stat.Mean(values, nil)
		for r, value := range values {
			residual := value - predictions.At(o, r)
			errors += residual * residual
			deviations += (value - mean) * (value - mean)
		}
	}
	return errors / deviations
}
