package structure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// Time is the order in which the rows were measured.
type Time struct {
	// Axis describes the column of time. Its name is empty if the order is just that of the rows.
	Axis models.Variable
	// Of holds the time of each row of the table. A row without one has −∞, so that it only ever trains.
	Of []float64
	// isCalendar marks dates and years, which are time whatever the target does.
	isCalendar bool
}

// leastMoments is how many different times it takes to train on some and test on later ones.
const leastMoments = 10

// timeOf reads a column of numbers or dates as the time, and counts its different values in the searched rows.
func (s *Search) timeOf(column *table.Column) (t *Time, moments int, err error) {
	as := s.Types[column]
	if as != table.Number && as != table.Date {
		as = column.Type
	}
	if as == table.Category {
		const text = "column %s cannot be the time, since it holds neither dates nor numbers"
		return nil, 0, message.Errorf(text, message.Quote(column.Name))
	}
	values, err := column.Values(as)
	if err != nil {
		return nil, 0, err
	}
	t = &Time{Axis: models.Variable{Name: column.Name, Unit: column.Unit, Type: as, Scale: 1}, Of: slices.Clone(values)}
	for r, value := range values {
		if math.IsNaN(value) {
			t.Of[r] = math.Inf(-1)
		}
	}
	present := dense.Present(dense.Pick(values, s.Rows))
	slices.Sort(present)
	return t, len(slices.Compact(present)), nil
}

// chosenTime returns the time of the column that the user named.
func (s *Search) chosenTime(column *table.Column) (*Time, error) {
	const leastToSplit = 3
	t, moments, err := s.timeOf(column)
	if err == nil && moments < leastToSplit {
		return nil, message.Errorf("column %s has %s, and it takes at least %d to test on later ones",
			message.Quote(column.Name), message.Count(moments, "different time"), leastToSplit)
	}
	return t, err
}

// namedTime returns the column of dates or years that has the most different values. Failing that, it returns a column
// with a name like "day" that the rows are in the order of, unless it is the only input, and so the axis of a curve.
func (s *Search) namedTime() *Time {
	var best *Time
	mostMoments := leastMoments - 1
	for _, column := range s.sortedColumns() {
		name := words(column.Name)
		isDate := column.Type == table.Date && !birthName.MatchString(name)
		isCalendar := isDate || calendarName.MatchString(name)
		if !isCalendar && !clockName.MatchString(name) {
			continue
		}
		t, moments, err := s.timeOf(column)
		if err != nil || moments < leastMoments || mostlyLacks(t, s.Rows) {
			continue
		}
		t.isCalendar = isCalendar
		isClock := len(s.Task.Inputs) > 1 && slices.IsSorted(dense.Pick(t.Of, s.Rows))
		if isCalendar && moments > mostMoments {
			best, mostMoments = t, moments
		} else if isClock && best == nil {
			best = t
		}
	}
	return best
}

func mostlyLacks(t *Time, rows []int) bool {
	lacking := 0
	for _, r := range rows {
		if math.IsInf(t.Of[r], -1) {
			lacking++
		}
	}
	return 2*lacking > len(rows)
}

// rowOrder takes the file's lines for the time.
func (s *Search) rowOrder() *Time {
	t := &Time{Axis: models.Variable{Type: table.Number, Scale: 1}, Of: make([]float64, s.Table.Rows())}
	for r, line := range s.Table.Lines {
		t.Of[r] = float64(line)
	}
	return t
}

const (
	// leastDriftRows is how many rows it takes to tell drift from chance.
	leastDriftRows = 30
	// The correlation of neighbouring targets must pass leastCorrelation, and so many standard errors.
	leastCorrelation, driftErrors = 0.2, 3
	// mostTurns is the share of its steps that a sorted column takes against its direction, as at the start of each sweep.
	mostTurns = 0.15
)

// mayDrift reports whether neighbouring rows have similar targets, though the file is sorted by no column.
func (s *Search) mayDrift(inputs []sampledInput) bool {
	y := dense.Pick(s.Task.Y, s.Rows[:len(inputs[0].values)])
	if len(y) < leastDriftRows || s.isSortedTarget(y) {
		return false
	}
	least := max(leastCorrelation, driftErrors/math.Sqrt(float64(len(y))))
	if !(stat.Correlation(y[1:], y[:len(y)-1], nil) > least) { // NaN is no drift
		return false
	}
	return !isSortedByInputs(inputs)
}

// isSortedByInputs reports whether the rows are in the order of a measurement, or of the cells of a design.
// A clock that starts again each day is no such measurement, unless it is the only input.
func isSortedByInputs(inputs []sampledInput) bool {
	var factors []sampledInput
	for _, in := range inputs {
		isClock := len(inputs) > 1 && clockName.MatchString(words(in.Name))
		if !in.isMeasure() {
			factors = append(factors, in)
		} else if !isClock && isNearlySorted(in.values) {
			return true
		}
	}
	if !slices.ContainsFunc(factors, func(in sampledInput) bool { return in.blocks.isContiguous() }) {
		return false
	}
	cells := partitionByAll(valuesOf(factors))
	return cells.isContiguous() && (len(factors) == len(inputs) || cells.blocks >= leastGroups)
}

func (s *Search) isSortedTarget(y []float64) bool {
	classes := len(s.Task.Target.Levels)
	if classes == 0 {
		return isNearlySorted(y)
	}
	const runsPerClass = 3 // a few sorted files may have been joined
	return len(slices.Compact(slices.Clone(y))) <= runsPerClass*classes
}

// isNearlySorted reports whether nearly all the changes from one row to the next go the same way.
func isNearlySorted(values []float64) bool {
	var rises, falls float64
	for r := 1; r < len(values); r++ {
		if values[r] > values[r-1] {
			rises++
		} else if values[r] < values[r-1] {
			falls++
		}
	}
	return min(rises, falls) <= mostTurns*(rises+falls)
}
