// Package xlsx reads one sheet of an Excel workbook.
//
// An xlsx file is a zip of XML parts. Only those that hold the table are opened, and they are streamed:
// a library would load each whole, and gives a cell's type and format only after loading its sheet.
//
//   - archive.go: the zip, its XML, and the limits on both
//   - workbook.go: the list of sheets, the styles and the shared strings
//   - parser.go: a sheet's XML; text.go: the text within a cell
//   - formats.go: the number formats, which alone tell a date from a number
//   - sheet.go: a sheet as records, with its merged cells filled in
//
// Source: ECMA-376, parts 1 and 2.
package xlsx

import (
	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
)

// Open reads the sheet that the job names, or else the first that looks like a table.
func Open(job *source.Job, whole []byte) (*source.File, error) {
	book, err := openWorkbook(job, whole)
	if err != nil {
		return nil, err
	}
	entry, err := book.chooseSheet(job.Sheet)
	if err != nil {
		return nil, err
	}
	names := book.sheetNames()
	if job.Sheet == "" && len(names) > 1 {
		job.Note(message.PrivateNotef("Read the sheet %s, of %s; the sheet setting chooses another.",
			message.Quote(entry.name), message.QuoteList(names)))
	}
	cells, err := book.readSheet(entry, limits.MaxRecords)
	if err != nil {
		return nil, err
	}
	if len(cells.unsaved) > 0 {
		job.Note(cells.noteOnUnsaved())
	}
	next, err := cells.records()
	if err != nil {
		return nil, err
	}
	return &source.File{Next: next, StoresNumbers: true, Sheets: names, Sheet: entry.name}, nil
}
