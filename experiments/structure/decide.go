package structure

import (
	"cmp"
	"context"
	"slices"

	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/mixed"
	"basislab/models/table"
)

// Search is a table in which to look for groups and time.
type Search struct {
	Table *table.Table
	// Task has the inputs and the target in every row of the table.
	Task fit.Task
	// Rows lists the rows to look at, and Columns those that could have a role.
	Rows    []int
	Columns []*table.Column
	// Types holds the types that the user gave to columns.
	Types map[*table.Column]table.Type

	Group, Time Choice
	// SplitBy, if not empty, is the kind of validation that the user wants.
	SplitBy validate.Kind
}

// Choice is what the user said of a role: a column, that there is none, or nothing.
type Choice struct {
	Column *table.Column
	IsNone bool
}

// Standing is how much a structure counts.
type Standing int

const (
	// Possible structures are validated on, and quoted only if the error is then clearly larger.
	Possible Standing = iota + 1
	// Likely ones also choose the rows when there is only one split.
	Likely
	// Certain ones are always quoted, and the fit allows for them.
	Certain
	// Chosen ones are certain, and take precedence, because the user named their column.
	Chosen
)

// Structure is what was found. A part that was not has no standing.
type Structure struct {
	Groups        *Groups
	GroupStanding Standing
	Time          *Time
	TimeStanding  Standing

	splitBy validate.Kind
}

// Find returns the table's structure. A fault in the user's choices is a [message.InputError].
func (s *Search) Find(ctx context.Context) (*Structure, error) {
	found := &Structure{splitBy: s.SplitBy}
	inputs := s.sampleInputs()
	if err := s.findGroups(ctx, found, inputs); err != nil {
		return nil, err
	}
	if err := s.findTime(ctx, found, inputs); err != nil {
		return nil, err
	}
	if s.SplitBy == validate.ByGroups && found.Groups == nil {
		return nil, message.Errorf("there are no groups to split by; name the column that labels them as the group")
	}
	if s.SplitBy == validate.ByTime && found.Time == nil {
		found.Time = s.rowOrder()
		found.TimeStanding = Likely
	}
	return found, nil
}

func (s *Search) findGroups(ctx context.Context, found *Structure, inputs []sampledInput) (err error) {
	if s.Group.Column != nil {
		found.GroupStanding = Chosen
		found.Groups, err = s.chosenGroups(s.Group.Column)
		return err
	}
	if s.Group.IsNone {
		return nil
	}
	groups := s.namedSubjects()
	if groups == nil {
		groups = s.blocks(inputs)
	}
	if groups != nil && groups.Labels != nil {
		found.Groups, found.GroupStanding = groups, Certain
		return nil
	}
	if groups != nil {
		shared, err := s.sharedVariance(ctx, mixed.Dependence{Groups: groups.Of})
		if err != nil {
			return err
		}
		found.Groups = groups
		found.GroupStanding = standingOfBlocks(groups, shared)
	}
	if found.GroupStanding == Certain {
		return nil
	}
	return s.findReplicates(ctx, found, inputs)
}

// findReplicates makes groups of rows with equal inputs if they share errors, unless larger blocks hold them already.
func (s *Search) findReplicates(ctx context.Context, found *Structure, inputs []sampledInput) error {
	groups := s.replicates(inputs)
	if groups == nil || found.GroupStanding == Likely {
		return nil
	}
	shared, err := s.sharedVariance(ctx, mixed.Dependence{Groups: groups.Of})
	if shared > 0 {
		found.Groups, found.GroupStanding = groups, Certain
	}
	return err
}

func (s *Search) findTime(ctx context.Context, found *Structure, inputs []sampledInput) (err error) {
	if s.Time.Column != nil {
		found.TimeStanding = Chosen
		found.Time, err = s.chosenTime(s.Time.Column)
		return err
	}
	if s.Time.IsNone {
		return nil
	}
	time := s.namedTime()
	isCalendar := time != nil && time.isCalendar
	if !isCalendar && (found.Groups != nil || s.overrulesGroups(inputs)) { // neighbours are alike because they are of one group
		return nil
	}
	if time == nil && s.mayDrift(inputs) {
		time = s.rowOrder()
	}
	if time == nil {
		return nil
	}
	shared, err := s.sharedVariance(ctx, mixed.Dependence{Times: time.Of})
	if shared > 0 {
		found.Time, found.TimeStanding = time, Certain
	} else if isCalendar {
		found.Time, found.TimeStanding = time, Likely
	}
	return err
}

// With no label to give a known block its own offset, a fit that allows for blocks costs such a block all that it has of
// its own. In a designed experiment that is the signal. So it is done only if the blocks' own errors make up dominantShare
// of the target's variance, or largeShare where they look like a sample of subjects: regular, and blocksPerInput for each
// constant input. With fewer, what a block has of its own cannot be told from the effects of its inputs.
const dominantShare, largeShare, blocksPerInput = 0.25, 0.1, 5

func standingOfBlocks(blocks *Groups, sharedVariance float64) Standing {
	areSample := blocks.areRegular && blocks.Count >= blocksPerInput*len(blocks.Constant)
	switch {
	case sharedVariance > dominantShare, sharedVariance > largeShare && areSample:
		return Certain
	case sharedVariance > 0:
		return Likely
	}
	return Possible
}

// overrulesGroups reports whether the user has said that there are no groups, where some could be found.
func (s *Search) overrulesGroups(inputs []sampledInput) bool {
	return s.Group.IsNone && (s.namedSubjects() != nil || s.blocks(inputs) != nil || s.replicates(inputs) != nil)
}

func (s *Search) sharedVariance(ctx context.Context, d mixed.Dependence) (float64, error) {
	task := s.Task
	task.Dependence = d
	// A given model's target has a link and limits, which the search that its own fit made did not have.
	task.Target = models.Variable{Name: task.Target.Name, Type: task.Target.Type, Levels: task.Target.Levels}
	sample := d.Pick(s.Rows).Sample()
	for i, at := range sample {
		sample[i] = s.Rows[at]
	}
	return fit.SharedVariance(ctx, task.WithRows(sample))
}

// sortedColumns is in the order of their names, so that a tie is not broken by the order of the file.
func (s *Search) sortedColumns() []*table.Column {
	return slices.SortedFunc(slices.Values(s.Columns), func(a, b *table.Column) int { return cmp.Compare(a.Name, b.Name) })
}

// Dependence returns what the fit allows for, in every row of the table. Of groups and time it can take only one.
func (s *Structure) Dependence() mixed.Dependence {
	switch {
	case s.GroupStanding >= Certain:
		return mixed.Dependence{Groups: s.Groups.Of}
	case s.TimeStanding >= Certain:
		return mixed.Dependence{Times: s.Time.Of}
	}
	return mixed.Dependence{}
}

// Labels returns the groups' labels, or nil if no column has them.
func (s *Structure) Labels() *fit.Labels {
	if s.Groups == nil {
		return nil
	}
	return s.Groups.Labels
}

// Scheme returns the way to hold rows out of some kind. The structure must have that part.
func (s *Structure) Scheme(kind validate.Kind) validate.Scheme {
	switch kind {
	case validate.ByGroups:
		return validate.Scheme{Kind: kind, Groups: s.Groups.Of}
	case validate.ByTime:
		return validate.Scheme{Kind: kind, Times: s.Time.Of}
	}
	return validate.Scheme{Kind: kind}
}

// Only returns the kind of validation to use if there is to be only one.
func (s *Structure) Only() validate.Kind { return s.strongest(Likely) }

// strongest returns the kind with the higher standing, if it has at least so much. Groups win a tie.
func (s *Structure) strongest(least Standing) validate.Kind {
	switch {
	case s.splitBy != "":
		return s.splitBy
	case s.GroupStanding >= max(least, s.TimeStanding):
		return validate.ByGroups
	case s.TimeStanding >= least:
		return validate.ByTime
	}
	return validate.ByRows
}

// Trials lists the kinds of validation to try where there can be several. The first is quoted, unless one of the rivals
// gives a clearly larger error. The others are only shown beside it.
func (s *Structure) Trials() (first validate.Kind, rivals, others []validate.Kind) {
	first = s.strongest(Certain)
	if s.splitBy != "" {
		return first, nil, nil
	}
	highest := max(s.GroupStanding, s.TimeStanding)
	add := func(kind validate.Kind, standing Standing) {
		if standing == 0 || kind == first {
			return
		}
		if highest == Chosen && standing < Chosen {
			others = append(others, kind)
		} else {
			rivals = append(rivals, kind)
		}
	}
	add(validate.ByGroups, s.GroupStanding)
	add(validate.ByTime, s.TimeStanding)
	// Nobody asks for a fourth measurement of a sample that was measured three times.
	areReplicates := first == validate.ByGroups && s.Groups.AreReplicates
	if first != validate.ByRows && !areReplicates {
		others = append(others, validate.ByRows)
	}
	return first, rivals, others
}
