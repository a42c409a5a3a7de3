package table

import (
	"strings"

	"basislab/internal/message"
	"basislab/models/table/notation"
)

// Table is a file's cells, by column.
type Table struct {
	Columns []*Column
	// Lines holds the line of the file on which each row starts.
	Lines []int32
	// Reading is the options with what the file settled filled in.
	Reading Options
	// Sheets lists a workbook's sheets.
	Sheets []string
	Notes  []message.Note

	given    Options
	training Conventions
	// marks are those for a gap that were given, and those of training.
	marks []string
	// summaries holds the rows that are totals or remarks, which only [Reader.EveryRow] keeps.
	summaries map[int]bool
	// storesNumbers marks a format in which a number has no decimal mark to guess.
	storesNumbers bool
	noQuestions   bool
	// valueNotes counts the last of Notes, which tell how values were read.
	valueNotes int
}

// IsSummary reports whether a row is a total or a remark. A word among its numbers counts as a gap.
func (t *Table) IsSummary(row int) bool { return t.summaries[row] }

// Rows returns the number of data rows.
func (t *Table) Rows() int { return len(t.Lines) }

// Find returns the column of a name, in any letter case if none has it
// exactly, or nil.
func (t *Table) Find(name string) *Column {
	name = notation.CleanText(name)
	var loose []*Column
	for _, c := range t.Columns {
		if c.Name == name {
			return c
		}
		if strings.EqualFold(c.Name, name) {
			loose = append(loose, c)
		}
	}
	if len(loose) == 1 {
		return loose[0]
	}
	return nil
}

// Require is [Table.Find] with an error that lists what the file has instead.
func (t *Table) Require(name string) (*Column, error) {
	c := t.Find(name)
	if c != nil {
		return c, nil
	}
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	advice := ""
	if t.Reading.Header != 0 { // the format leaves the header to be found
		advice = ". If those are not its names, set header to their line, or to -1 for none"
	}
	return nil, message.Errorf("the file has no column %s; its columns are %s%s",
		message.Quote(name), message.QuoteList(names), advice)
}
