// Package delimited reads CSV and its relatives: text with a delimiter between the cells.
//
// delimiter.go chooses the delimiter, and split.go cuts the text into records.
package delimited

import (
	"io"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
)

// Open opens text in UTF-8. Unless the job names the delimiter, it is chosen from the sample, which is the start of the text.
func Open(job *source.Job, text io.Reader, sample []byte) (*source.File, error) {
	name := job.Delimiter
	if name == "" {
		name = chooseDelimiter(job, sample)
	}
	for _, d := range delimiters {
		if d.name == name {
			return &source.File{Next: newSplitter(text, d.mark).next, Delimiter: name}, nil
		}
	}
	return nil, message.Errorf("the delimiter must be comma, semicolon, tab, pipe or space, not %s", message.Quote(name))
}
