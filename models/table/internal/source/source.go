// Package source is what the readers of all formats have in common. Each takes a [Job] and returns a [File],
// which gives its cells as text, a [Record] at a time.
package source

import (
	"basislab/internal/message"
	"basislab/models/table/limits"
)

// Job is one reading of a file: the user's settings, the meter of its memory, and the notes so far.
type Job struct {
	// These are the options of the same names. Each is zero if it was not given.
	Delimiter, Decimal, DateOrder, Encoding, Sheet string
	Header                                         int
	// Skipped holds the lines that are no part of the table.
	Skipped LineRanges
	// Marks are the marks for a gap beyond the usual ones.
	Marks []string
	// Names lists the columns that a model needs.
	Names []string
	// EveryRow keeps empty rows, totals and remarks.
	EveryRow bool

	Meter *limits.Meter
	Notes []message.Note
}

// Note tells the user of something that the reader did.
func (job *Job) Note(note message.Note) { job.Notes = append(job.Notes, note) }

// File is an opened file of any format.
type File struct {
	Next Records
	// Columns is set by a format that declares them, in which every record is a row.
	Columns []Declaration
	// StoresNumbers marks a format in which a number has no decimal mark to guess.
	StoresNumbers bool
	// Delimiter names that of delimited text.
	Delimiter string
	// Sheets lists a workbook's sheets, of which Sheet is being read.
	Sheets []string
	Sheet  string
}

// IsSheet reports whether the file is a workbook's sheet, in which a line without a record is an empty row.
func (f *File) IsSheet() bool { return f.Sheets != nil }

// Kind is what a file says that a column holds.
type Kind int

// The kinds of column.
const (
	Undeclared Kind = iota
	Numbers
	Dates
	Categories
)

// Declaration is what a file itself says of a column. It wins over any guess.
type Declaration struct {
	Name  string
	Holds Kind
	// IsText marks cells that are stored as text, which need not be categories.
	IsText bool
	// OwnGaps marks a format with its own way to say that a value is missing, so that NA is a word like any other.
	OwnGaps bool
	// Unusable says why the column is no input, if the file tells.
	Unusable string
	// TextBytes is the length of all its cells, if that is known and charged for.
	TextBytes int
}

// ErrEmpty is the error for a file without a cell.
var ErrEmpty = message.Errorf("the file is empty")

// LineRange is a range of line numbers, with both ends included.
type LineRange struct{ First, Last int }

// LineRanges is a set of line numbers.
type LineRanges []LineRange

// Has reports whether a line is in any of the ranges.
func (ranges LineRanges) Has(line int) bool {
	for _, r := range ranges {
		if line >= r.First && line <= r.Last {
			return true
		}
	}
	return false
}
