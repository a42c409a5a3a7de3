package grid

import (
	"regexp"
	"slices"
	"strings"

	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// A line that looks like a total or a remark is held back. If a row follows, it was a row too. If the file ends, it
// was part of the footer.

// maxFooterLines is the most lines that are taken for totals and remarks.
const maxFooterLines = 20

var (
	totalLabel = regexp.MustCompile(`(?i)^(grand |sub)?(totals?|sum|summe|gesamt|mean|average):?$`)
	// statisticLabel matches words that may be names, so they count only below a total.
	statisticLabel = regexp.MustCompile(`(?i)^(median|sd|se|std|stdev|variance|min|max|count|n):?$`)
)

// IsTotal reports whether a cell labels a line as a total or a mean.
func IsTotal(cell string) bool {
	// Every row comes here, so its length and its first byte spare most the regular expression.
	const shortest, longest = len("sum"), len("grand totals:")
	return len(cell) >= shortest && len(cell) <= longest && cell[0] > '9' && totalLabel.MatchString(cell)
}

// isCodeFence recognises the end of a table that was copied from Markdown.
func isCodeFence(r source.Record) bool {
	return len(r.Cells) > 0 && strings.HasPrefix(r.Cells[0], "```")
}

// mayBeFooter reports whether a record is labelled as a total, or is a word or a remark alone on its line.
func (b *builder) mayBeFooter(r source.Record, filled int) bool {
	first := r.Cells[0]
	isStatistic := len(b.pending) > 0 && statisticLabel.MatchString(first)
	if IsTotal(first) || isCodeFence(r) || isStatistic {
		return true
	}
	return filled == 1 && len(b.Columns) > 1 && b.isLoneRemark(r)
}

// isLoneRemark reports whether a record's only filled cell is a remark, and not one value in a row of gaps.
func (b *builder) isLoneRemark(r source.Record) bool {
	const fewestRows = 5 // with fewer, a new word in a column of words is likelier to be a level
	at := slices.IndexFunc(r.Cells, isFilled)
	amongWords := len(r.Cells) >= b.shape.width && at < len(b.shape.numeric) && !b.shape.numeric[at]
	if amongWords && len(b.Lines) < fewestRows {
		return false
	}
	lone := r.Cells[at]
	startsAsValue := strings.IndexByte("+,-./0123456789", lone[0]) >= 0
	return !startsAsValue && !notation.IsValue(lone) && !b.shape.isGap(lone)
}

func (b *builder) addPending(r source.Record) error {
	if err := b.job.Meter.Charge(r.MemoryBytes()); err != nil {
		return err
	}
	b.pending = append(b.pending, r.Clone())
	return nil
}

// addAfterPending adds a row, and before it the pending lines, which it shows to be rows too. An empty row shows nothing.
func (b *builder) addAfterPending(r source.Record) error {
	if isEmptyRow(r) && len(b.pending) > 0 && len(b.pending) < maxFooterLines {
		return b.addPending(r)
	}
	for _, earlier := range b.pending {
		if err := b.addRowOrSubtotal(earlier); err != nil {
			return err
		}
	}
	b.pending = nil
	return b.addRow(r)
}

func (b *builder) addRowOrSubtotal(r source.Record) error {
	if b.job.EveryRow && !isEmptyRow(r) && IsTotal(r.Cells[0]) {
		return b.addSummary(r)
	}
	return b.addRow(r)
}

// addSummary adds a total or a remark as a row, in which a word among numbers is a gap.
func (b *builder) addSummary(r source.Record) error {
	b.Summaries[len(b.Lines)] = true
	return b.store(r)
}

// addFooter deals with the lines that are still pending at the end of the file.
func (b *builder) addFooter() error {
	for _, r := range b.pending {
		var err error
		switch {
		case b.job.EveryRow && !isCodeFence(r):
			err = b.addSummary(r)
		case b.continuesColumn(r):
			err = b.addRow(r)
		default:
			b.count(skippedFooter, r.Line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// continuesColumn reports whether a record's first text is among the latest cells of its column, and so is a level.
func (b *builder) continuesColumn(r source.Record) bool {
	const latestRows = 5000 // bounds the search in a long table
	at := slices.IndexFunc(r.Cells, isFilled)
	if at < 0 || at >= len(b.Columns) {
		return false
	}
	cells := b.Columns[at].Cells
	for row := max(0, cells.Len()-latestRows); row < cells.Len(); row++ {
		if cells.At(row) == r.Cells[at] {
			return true
		}
	}
	return false
}
