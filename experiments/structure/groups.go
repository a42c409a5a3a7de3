package structure

import (
	"cmp"
	"math"
	"slices"

	"basislab/internal/message"
	"basislab/models/dense"
	"basislab/models/fit"
	"basislab/models/table"
)

// Groups is rows that belong together, such as the visits of one patient.
type Groups struct {
	// Labels is nil if no column names the groups.
	Labels *fit.Labels
	// Of numbers the group of each row of the table, and Count is how many the searched rows have.
	Of    []int
	Count int
	// Constant names the inputs that never change within a group, if that is how the groups were found.
	Constant []string
	// AreReplicates marks rows that are equal in all their inputs.
	AreReplicates bool

	areRegular bool
}

const (
	// Fewer than leastGroups are more likely kinds, such as treatments, than a sample of subjects.
	// A name that says otherwise is believed from leastSubjects on.
	leastGroups, leastSubjects = 10, 5
	// leastRepeats is the share of the rows that must be second or later ones of their group.
	leastRepeats = 0.1
	// leastBlockSize is the mean number of rows in blocks that have no name to vouch for them.
	leastBlockSize = 1.5
	// largestBlock, as a share of the rows, tells blocks from columns that are zero in the same rows.
	largestBlock = 0.2
	// searchedRows bounds the rows in which blocks are sought, and mostSeeds the columns from which they are grown.
	searchedRows, mostSeeds = 10_000, 6
	// leastMeasures is the number of values from which a column is a measurement, and no code.
	leastMeasures = 8
)

// labelledBy returns the groups that a column names. A row without a label is a group of its own.
func (s *Search) labelledBy(column *table.Column) *Groups {
	levels := column.Levels()
	g := &Groups{
		Labels: &fit.Labels{Column: column.Name, Names: levels.Names, Of: levels.Codes},
		Of:     make([]int, len(levels.Codes)),
	}
	for r, code := range levels.Codes {
		g.Of[r] = int(code)
		if math.IsNaN(code) {
			g.Of[r] = len(levels.Names) + r
		}
	}
	g.Count = len(slices.Compact(slices.Sorted(slices.Values(dense.Pick(g.Of, s.Rows)))))
	return g
}

// chosenGroups returns the groups of the column that the user named.
func (s *Search) chosenGroups(column *table.Column) (*Groups, error) {
	const leastToSplit = 3 // one to test on, and two between which a fit can tell the groups' variance
	g := s.labelledBy(column)
	if g.Count < leastToSplit {
		return nil, message.Errorf("column %s makes %s, and it takes at least %d to test on new ones",
			message.Quote(column.Name), message.Count(g.Count, "group"), leastToSplit)
	}
	return g, nil
}

// namedSubjects returns the groups of a column whose name and values say that it labels subjects, or nil. Where several
// do, as pupils within schools, it takes the one with the fewest groups, which keeps the others whole too.
func (s *Search) namedSubjects() *Groups {
	var best *Groups
	for _, column := range s.sortedColumns() {
		name := words(column.Name)
		if !subjectName.MatchString(name) && !unitName.MatchString(name) && !identifierName.MatchString(name) {
			continue
		}
		if !s.mayLabel(column) {
			continue
		}
		g := s.labelledBy(column)
		if s.areSubjects(g, column) && (best == nil || isBetterLabel(g, best)) {
			best = g
		}
	}
	return best
}

// mayLabel reports whether a column can be taken for a label: it holds codes, the user has not made it a number, and
// some other input would be left. One that the user left out must not reach the model file as labels either.
func (s *Search) mayLabel(column *table.Column) bool {
	isOnlyInput := len(s.Task.Inputs) == 1 && s.Task.Inputs[0].Name == column.Name
	mayBeCategory := s.Types[column] == "" || s.Types[column] == table.Category
	return HoldsCodes(column) && mayBeCategory && !isOnlyInput
}

// isBetterLabel prefers the coarser groups, as long as there are enough of them.
func isBetterLabel(g, other *Groups) bool {
	if min(g.Count, other.Count) < leastGroups {
		return g.Count > other.Count
	}
	return g.Count < other.Count
}

// HoldsCodes reports whether a column has text or whole numbers, as labels are.
func HoldsCodes(column *table.Column) bool {
	if column.Type != table.Number {
		return column.Type == table.Category
	}
	values, err := column.Values(table.Number)
	return err == nil && areWhole(values)
}

func (s *Search) areSubjects(g *Groups, column *table.Column) bool {
	labels := dense.Present(dense.Pick(g.Labels.Of, s.Rows))
	blocks := partitionBy(labels)
	if 2*len(labels) < len(s.Rows) || blocks.blocks < leastSubjects || !repeatsEnough(len(s.Rows), g.Count) {
		return false
	}
	name := words(column.Name)
	if subjectName.MatchString(name) {
		return true
	}
	looksDesigned := blocks.isRegular() || areClustered(labels)
	if unitName.MatchString(name) && looksDesigned {
		return true
	}
	return blocks.blocks >= leastGroups && (looksDesigned || column.Type == table.Category || identifierName.MatchString(name))
}

func repeatsEnough(rows, groups int) bool { return float64(rows-groups) >= leastRepeats*float64(rows) }

// replicates returns the rows with equal inputs as groups, or nil if they are few or could well be equal by design or chance.
func (s *Search) replicates(inputs []sampledInput) *Groups {
	// The sample is in order of falling variety, so rows that differ are told apart at once.
	equal := partitionByAll(valuesOf(inputs))
	if equal.blocks < leastGroups || equal.repeats() == 0 {
		return nil
	}
	var byChance [][]float64
	mostValues := 0
	for i, in := range inputs {
		byChance = append(byChance, shuffled(in.values, i))
		if in.Type == table.Number {
			mostValues = max(mostValues, in.blocks.blocks)
		}
	}
	const beyondChance, groupsPerValue = 2, 4
	areRare := equal.repeats() > beyondChance*partitionByAll(byChance).repeats()
	areSampled := groupsPerValue*mostValues >= equal.blocks // whereas a factorial design has few values of each input
	if mostValues < leastGroups || !areRare && !areSampled {
		return nil
	}
	g := s.blocksOf(inputs)
	if !repeatsEnough(len(s.Rows), g.Count) {
		return nil
	}
	g.Constant = nil
	g.AreReplicates = true
	return g
}

// blocks returns the blocks of rows over which some measurement is constant by more than chance, or nil.
// The finest are taken. If one of those inputs is only a code for the blocks, it labels them.
func (s *Search) blocks(inputs []sampledInput) *Groups {
	seeds := slices.DeleteFunc(slices.Clone(inputs), func(in sampledInput) bool { return !couldBeBlocks(in.blocks) })
	for _, seed := range seeds[:min(len(seeds), mostSeeds)] {
		together, blocks := constantWith(seed, inputs)
		if len(together) == len(inputs) || !areBlocks(together, blocks) {
			continue
		}
		g := s.blocksOf(together)
		label := slices.IndexFunc(together, func(in sampledInput) bool { return in.labels(blocks) })
		if label >= 0 && s.mayLabel(s.Table.Find(together[label].Name)) {
			labelled := s.labelledBy(s.Table.Find(together[label].Name))
			labelled.Constant = slices.DeleteFunc(g.Constant, func(name string) bool { return name == labelled.Labels.Column })
			return labelled
		}
		return g
	}
	return nil
}

// areBlocks reports whether the inputs that are constant over some blocks show that the blocks are real. One measurement
// repeats itself through rounding alone, so it takes a second input of many values, or else blocks that follow one
// another in the file, though it is not sorted by that measurement.
func areBlocks(constant []sampledInput, blocks partition) bool {
	measure := slices.IndexFunc(constant, sampledInput.isMeasure)
	if measure < 0 || blocks.blocks < leastGroups || !couldBeBlocks(blocks) {
		return false
	}
	varied := 0
	for _, in := range constant {
		if in.blocks.blocks >= leastMeasures {
			varied++
		}
	}
	return varied > 1 || blocks.isContiguous() && !isNearlySorted(constant[measure].values)
}

func couldBeBlocks(p partition) bool {
	rows := len(p.of)
	hasSize := float64(rows) >= leastBlockSize*float64(p.blocks)
	return p.blocks >= leastMeasures && hasSize && float64(slices.Max(p.sizes())) <= largestBlock*float64(rows)
}

// constantWith lists the seed and the inputs that split its blocks little, and far less than they would by chance.
// It also returns the blocks that they make together.
func constantWith(seed sampledInput, inputs []sampledInput) ([]sampledInput, partition) {
	const mostGrowth, shareOfChance = 1.5, 0.25
	together := []sampledInput{seed}
	blocks := seed.blocks
	for _, in := range inputs {
		if in.Name == seed.Name || float64(in.blocks.blocks) > mostGrowth*float64(blocks.blocks) {
			continue
		}
		refined := blocks.refinedBy(in.values)
		if float64(refined.blocks) > mostGrowth*float64(blocks.blocks) {
			continue
		}
		addedByChance := blocks.refinedBy(shuffled(in.values, 0)).blocks - blocks.blocks
		if addedByChance >= leastGroups && float64(refined.blocks-blocks.blocks) <= shareOfChance*float64(addedByChance) {
			together = append(together, in)
			blocks = refined
		}
	}
	return together, blocks
}

// blocksOf groups all the searched rows by their values of some inputs.
func (s *Search) blocksOf(inputs []sampledInput) *Groups {
	g := &Groups{Of: make([]int, s.Table.Rows())}
	var columns [][]float64
	for _, in := range inputs {
		columns = append(columns, dense.Pick(s.Task.Raw.Row(in.index), s.Rows))
		g.Constant = append(g.Constant, in.Name)
	}
	blocks := partitionByAll(columns)
	for i, r := range s.Rows {
		g.Of[r] = blocks.of[i]
	}
	g.Count = blocks.blocks
	g.areRegular = blocks.isRegular()
	return g
}

// sampledInput is an input on the first of the searched rows.
type sampledInput struct {
	Name   string
	Type   table.Type
	index  int
	values []float64
	blocks partition
}

// sampleInputs returns the inputs in order of falling variety, and then of their names.
func (s *Search) sampleInputs() []sampledInput {
	const mostCells = 1_000_000
	rows := s.Rows[:min(len(s.Rows), searchedRows, max(mostCells/len(s.Task.Inputs), 1))]
	var inputs []sampledInput
	for i, v := range s.Task.Inputs {
		values := dense.Pick(s.Task.Raw.Row(i), rows)
		inputs = append(inputs, sampledInput{Name: v.Name, Type: v.Type, index: i, values: values, blocks: partitionBy(values)})
	}
	slices.SortFunc(inputs, func(a, b sampledInput) int {
		return cmp.Or(cmp.Compare(b.blocks.blocks, a.blocks.blocks), cmp.Compare(a.Name, b.Name))
	})
	return inputs
}

func valuesOf(inputs []sampledInput) [][]float64 {
	columns := make([][]float64, len(inputs))
	for i, in := range inputs {
		columns[i] = in.values
	}
	return columns
}

func (in sampledInput) isMeasure() bool {
	return in.Type == table.Number && in.blocks.blocks >= leastMeasures
}

// labels reports whether the input is a code for the blocks: a category, or the blocks' numbers in the file's order.
func (in sampledInput) labels(blocks partition) bool {
	if in.blocks.blocks != blocks.blocks || in.Type == table.Date {
		return false
	}
	if in.Type == table.Category {
		return true
	}
	first := in.values[0]
	for r, block := range blocks.of {
		if in.values[r] != first+float64(block) {
			return false
		}
	}
	name := words(in.Name)
	return first == math.Trunc(first) && !calendarName.MatchString(name) && !clockName.MatchString(name)
}
