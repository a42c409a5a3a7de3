package delimited

import (
	"encoding/csv"
	"io"
	"strings"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
)

// splitter cuts text into records.
type splitter struct {
	lines *source.LineReader
	csv   *csv.Reader
}

func newSplitter(text io.Reader, delimiter byte) *splitter {
	lines := source.NewLineReader(text, delimiter)
	reader := csv.NewReader(lines)
	reader.Comma = rune(delimiter)
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = delimiter != '\t' // it would swallow empty cells between tabs
	return &splitter{lines: lines, csv: reader}
}

func (s *splitter) next() (source.Record, error) {
	cells, err := s.csv.Read()
	if err != nil {
		return source.Record{}, err
	}
	last := len(cells) - 1
	line, _ := s.csv.FieldPos(0)
	lastCellLine, _ := s.csv.FieldPos(last)
	// With lazy quotes, an open quote is no error to the CSV reader: the cell takes in the rest of the file.
	if s.lines.EndsAt(s.csv.InputOffset()) && strings.HasSuffix(cells[last], "\n") {
		return source.Record{}, message.Errorf("line %d, column %d: a quote is opened and never closed", lastCellLine, len(cells))
	}
	lastLine := lastCellLine + strings.Count(cells[last], "\n")
	s.lines.EndRecord(lastLine)
	hasTrailingSpace := s.csv.Comma == ' ' && last > 0 && cells[last] == ""
	if hasTrailingSpace {
		cells = cells[:last]
	}
	if len(cells) > limits.MaxRecordCells {
		return source.Record{}, limits.TooManyColumns(len(cells))
	}
	return source.Record{Cells: cells, Line: line, Breaks: lastLine - line}, nil
}
