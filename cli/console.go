package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"basislab/internal/message"
	"basislab/models/fit"
)

// console is what a command runs in. Results go to out, all else to log.
type console struct {
	ctx      context.Context
	out, log io.Writer
}

// tell writes a line of progress or a note. There is nowhere to report its failure.
func (c console) tell(format string, args ...any) { _, _ = fmt.Fprintf(c.log, format+"\n", args...) }

func (c console) notes(notes []message.Note) {
	for _, note := range notes {
		c.tell("note: %s", note.Text)
	}
}

// print writes a result, and ends its line.
func (c console) print(text string) error {
	_, err := fmt.Fprintln(c.out, text)
	return err
}

// result prints a value as JSON, or else the sentence that sums it up.
func (c console) result(asJSON bool, value any, sentence string) error {
	if !asJSON {
		return c.print(sentence)
	}
	encoder := json.NewEncoder(c.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// progress reports now and then on work that takes a while. It may be called from any thread.
func (c console) progress() func(fit.Progress) {
	// The pause doubles, so that a cross-validation of a few seconds shows progress, and a long fit does not fill a log.
	const firstPause, longestPause = 500 * time.Millisecond, 2 * time.Second
	pause := firstPause
	last := time.Now()
	var mutex sync.Mutex
	return func(p fit.Progress) {
		mutex.Lock()
		defer mutex.Unlock()
		if time.Since(last) > pause {
			last = time.Now()
			pause = min(2*pause, longestPause)
			c.tell("%s: %.0f%%", p.Stage, 100*p.Fraction)
		}
	}
}

// alignColumns writes a line for each row, with its cells in columns.
func alignColumns(rows [][]string) string {
	const gap = 2
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, gap, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // A Builder cannot fail.
	}
	_ = columns.Flush()
	return text.String()
}
