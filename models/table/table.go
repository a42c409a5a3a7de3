// Package table turns a file, as people really save it, into typed columns.
// What it skips or mends it says in notes; what it cannot tell it asks.
package table

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The largest table that is read.
const (
	MaxFileBytes     = 250 << 20
	MaxUnpackedBytes = 1 << 30
	MaxRows          = 2_000_000
	MaxColumns       = 2_000
	MaxCells         = 150_000_000
	MaxLevels        = 1_000
)

// Note tells the user of something done on their behalf.
type Note struct {
	Text string `json:"text"`
	// Private marks a note that quotes the file, and so stays out of a share without data.
	Private bool `json:"private,omitempty"`
}

// Notef formats a note that quotes no cell.
func Notef(format string, args ...any) Note { return Note{Text: fmt.Sprintf(format, args...)} }

func privateNotef(format string, args ...any) Note {
	return Note{Text: fmt.Sprintf(format, args...), Private: true}
}

// InputError is a fault in what the user gave, worded for them.
type InputError struct{ Message string }

func (e *InputError) Error() string { return e.Message }

// Errorf returns an [InputError].
func Errorf(format string, args ...any) error { return &InputError{fmt.Sprintf(format, args...)} }

// Table is a file's cells, by column.
type Table struct {
	Columns []*Column
	// Lines holds the line of the file on which each row starts.
	Lines []int32
	// Reading is the options with what the file settled filled in.
	Reading Options
	// Sheets lists a workbook's sheets.
	Sheets []string
	Notes  []Note

	given    Options
	training Conventions
	marks    []string // for a gap: those given and those of training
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
	name = cleanText(name)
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
	if c := t.Find(name); c != nil {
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
	return nil, Errorf("the file has no column %s; its columns are %s%s", Quote(name), QuoteList(names), advice)
}

// Quote sets user text apart in a message, shortened if it is long.
func Quote(text string) string { return strconv.Quote(Shorten(text)) }

// Shorten cuts text that is too long for a message or a preview.
func Shorten(text string) string {
	const longest, kept = 60, 57
	runes := []rune(text[:min(len(text), utf8.UTFMax*(longest+1))])
	if len(runes) > longest {
		return string(runes[:kept]) + "…"
	}
	return text
}

// QuoteList quotes the first dozen of some names.
func QuoteList(names []string) string {
	quoted := make([]string, min(len(names), 12))
	for i := range quoted {
		quoted[i] = Quote(names[i])
	}
	if more := len(names) - len(quoted); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), more)
	}
	return strings.Join(quoted, ", ")
}

// Count writes "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
