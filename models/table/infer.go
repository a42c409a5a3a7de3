package table

import (
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
	"basislab/models/table/notation"
)

// interpret settles each column's type and conventions. It leaves that half done if the context ends.
func (t *Table) interpret(ctx context.Context) {
	earlierNotes := len(t.Notes)
	t.eachColumn(ctx, func(c *Column) { c.infer(ctx) })
	t.settleDecimal()
	t.settleDateOrder()
	t.eachColumn(ctx, (*Column).settleNumbers)
	t.noteColumns("The cells of %s were read as numbers with a unit.", func(c *Column) bool {
		return c.style.unit != "" && !c.style.clock
	})
	t.noteColumns("The times in %s were read as hours:minutes and counted in days, so 12:00 is 0.5.", func(c *Column) bool {
		return c.style.clock
	})
	t.noteColumns("The file stores %s as text, which was read as numbers.", func(c *Column) bool {
		return c.declared.IsText && c.style.unit == "" && c.cells.Joined() != ""
	})
	t.valueNotes = len(t.Notes) - earlierNotes
}

// settleNumbers keeps the values of the census if its assumptions held: a decimal point, and only the usual marks
// for a gap. Otherwise it reads the cells again.
func (c *Column) settleNumbers() {
	if c.decimal != notation.Point || len(c.table.marks) > 0 {
		c.numbers = nil
	}
	if c.Type == Number && c.numbers == nil {
		c.numbers, _ = c.Values(Number) // the fault is reported to whoever uses the column
	}
}

// noteColumns adds a note that lists the columns of numbers that pass a test, if any does.
func (t *Table) noteColumns(format string, passes func(*Column) bool) {
	var names []string
	for _, c := range t.Columns {
		if c.Type == Number && passes(c) {
			names = append(names, c.Name)
		}
	}
	if len(names) > 0 {
		t.Notes = append(t.Notes, message.PrivateNotef(format, message.QuoteList(names)))
	}
}

// eachColumn works on the columns in parallel, and begins no other once the context has ended.
func (t *Table) eachColumn(ctx context.Context, do func(*Column)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range t.Columns {
		group.Go(func() error {
			if ctx.Err() == nil {
				do(c)
			}
			return nil
		})
	}
	_ = group.Wait()
}

// census is what a column's cells look like.
type census struct {
	numbers, dates, words int
	distinctWords         map[string]bool // no more than limits.MaxLevels + 1
	// values holds the cells read with a decimal point, or is nil unless each is such a number or is missing.
	values []float64
}

// infer sets the column's type, and gathers its evidence of the table's conventions.
func (c *Column) infer(ctx context.Context) {
	c.style = c.findStyle()
	seen := c.takeCensus(ctx)
	c.Type = c.chooseType(seen)
	if c.Type == Number {
		c.numbers = seen.values
		c.Unit = c.NumberUnit()
	}
	if seen.dates > 0 {
		c.dateOrder = c.shownOrder()
	}
}

func (c *Column) chooseType(seen census) Type {
	switch c.declared.Holds {
	case source.Numbers:
		return Number
	case source.Dates:
		return Date
	case source.Categories:
		return Category
	}
	guess := c.guessType(seen)
	if guess == Number && c.declared.IsText {
		return c.typeOfText(seen)
	}
	return guess
}

// takeCensus reads the cells once, with a decimal point. For most columns of most files no other pass is needed.
func (c *Column) takeCensus(ctx context.Context) census {
	// So many rows of mostly words, and no value, make a category whatever follows.
	const enoughRows = 2000
	seen := census{distinctWords: map[string]bool{}, values: make([]float64, c.cells.Len())}
	dates := notation.DateParser{Order: notation.DayFirst}
	complete := true
	for row := range seen.values {
		isCancelled := row%enoughRows == 0 && ctx.Err() != nil
		if isCancelled || row == enoughRows && seen.isMostlyWords(row) {
			complete = false
			break
		}
		cell := c.Text(row)
		if seen.words > 0 && seen.distinctWords[cell] {
			seen.words++
			continue
		}
		value, shows, ok := c.style.parse(cell, notation.Point)
		switch {
		case ok:
			seen.values[row] = value
			seen.numbers++
			c.evidence[shows]++
			complete = complete && math.Abs(value) <= largestNumber
		case c.isMissing(cell, Number):
			seen.values[row] = math.NaN()
		default:
			c.countOther(&seen, cell, &dates)
			complete = false
		}
	}
	if !complete {
		seen.values = nil
	}
	return seen
}

func (seen *census) isMostlyWords(rows int) bool {
	return seen.numbers+seen.dates == 0 && 2*seen.words > rows
}

// countOther counts a cell that is neither a gap nor a number with a decimal point.
func (c *Column) countOther(seen *census, cell string, dates *notation.DateParser) {
	_, shows, ok := c.style.parse(cell, notation.Comma)
	switch {
	case ok:
		seen.numbers++
		c.evidence[shows]++
	case dates.Reads(cell) || notation.IsDate(cell):
		seen.dates++
	default:
		seen.words++
		if len(seen.distinctWords) <= limits.MaxLevels {
			seen.distinctWords[cell] = true
		}
	}
}

// guessType never lets a few words make a column of numbers a category: they are faults, to be reported with their line.
func (c *Column) guessType(seen census) Type {
	const (
		// Beside many numbers with fractions, a few distinct words are faults, however often they come.
		fewWords, manyFractions = 2, 10
		manyValues              = 5  // "1", "2" and ">2" are categories
		quantitiesPerWord       = 10 // "10 mg", "20 mg" and "placebo" are categories
	)
	fractions := c.evidence[notation.ShowsPoint] + c.evidence[notation.ShowsComma]
	switch {
	case seen.dates > 0 && seen.dates >= seen.numbers+seen.words:
		return Date
	case c.style.unit != "" && (c.style.doubtful || seen.numbers < quantitiesPerWord*seen.words):
		return Category
	case seen.numbers >= seen.words || len(seen.distinctWords) <= fewWords && fractions >= manyFractions:
		return Number
	case seen.numbers > 0 && seen.wordsAreLimits() && len(c.Levels().Names) > len(seen.distinctWords)+manyValues:
		return Number
	}
	return Category
}

// wordsAreLimits reports whether every word is one such as "<5".
func (seen *census) wordsAreLimits() bool {
	for word := range seen.distinctWords {
		if !notation.IsCensored(word) {
			return false
		}
	}
	return true
}

// typeOfText serves a column that looks like numbers, but that its file stores as text. Codes such as 01 and 1.10
// stay categories. Measurements are numbers: they are too varied to be categories, and have fractions. In a workbook,
// where numbers become text by accident, whole numbers count too, unless they are padded with zeros.
func (c *Column) typeOfText(seen census) Type {
	if c.style.unit != "" || seen.numbers == 0 {
		return Number
	}
	levels := c.Levels()
	hasFractions := c.evidence[notation.ShowsNothing] < seen.numbers
	isPadded := func(level string) bool { return len(level) > 1 && level[0] == '0' }
	isAccident := c.table.Sheets != nil && !slices.ContainsFunc(levels.Names, isPadded)
	if levels.areFreeText() && (hasFractions || isAccident) {
		return Number
	}
	return Category
}
