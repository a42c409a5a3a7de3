package papers

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"basislab/experiments/views/display"
	"basislab/models/export"
)

// Formats writes a report, by the extension of its file.
var Formats = map[string]func(*Report) []byte{"csv": (*Report).CSV, "tex": (*Report).LaTeX}

// Ours writes the measured figure with its spread, if that shows in its digits.
func (c Cell) Ours() string {
	const leastShown = 1000 // Three digits show nothing of a spread that is so many times smaller than the figure.
	shows := c.Spread > c.Measured/leastShown
	if !shows || c.Quartiles != nil {
		return display.Number(c.Measured, 3)
	}
	return display.Number(c.Measured, 3) + " ± " + display.Number(c.Spread, 2)
}

// Theirs writes the published figure with its spread.
func (c Cell) Theirs() string {
	if Missing(c.PublishedSpread) {
		return display.Number(c.Published, 3)
	}
	return display.Number(c.Published, 4) + " ± " + display.Number(c.PublishedSpread, 2)
}

// Label is the row's name, with our recipe or the mark of a quoted row.
func (r Row) Label() string {
	switch {
	case r.Recipe != "":
		return r.Name + " (" + r.Recipe + ")"
	case r.Quoted:
		return r.Name + " (quoted)"
	}
	return r.Name
}

// grid is the table as text: ours, then the published figure, for each column. lostMark follows a figure that is worse.
func (r *Report) grid(lostMark string) [][]string {
	header := []string{r.RowHeading}
	for _, heading := range r.Headings {
		header = append(header, heading, "published")
	}
	lines := [][]string{header}
	for _, row := range r.Rows {
		line := []string{row.Label()}
		for _, column := range r.Columns {
			c := r.Cell(row.Name, column)
			ours := c.Ours()
			if c.Lost {
				ours += lostMark
			}
			line = append(line, ours, c.Theirs())
		}
		lines = append(lines, line)
	}
	return lines
}

// Text is the report for a terminal.
func (r *Report) Text() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, line := range r.grid(" lost") {
		_, _ = fmt.Fprintln(columns, strings.Join(line, "\t")) // A Builder cannot fail.
	}
	_ = columns.Flush()
	writeFindings(&text, "Target", r.Targets)
	writeFindings(&text, "Claim", r.Claims)
	for _, note := range r.Notes {
		text.WriteString("\n" + note)
	}
	return strings.TrimRight(text.String(), "\n")
}

func writeFindings(text *strings.Builder, kind string, findings []Finding) {
	for _, f := range findings {
		fmt.Fprintf(text, "\n%s: %s %s: %s", kind, f.Statement, strings.ToUpper(f.Answer), f.Evidence)
	}
}

// CSV has a line for each cell, at full precision.
func (r *Report) CSV() []byte {
	lines := [][]string{
		{"row", "column", "published", "published_spread", "measured", "spread", "ratio", "repeats", "lost", "note"},
	}
	for _, c := range r.Cells {
		line := []string{c.Row, c.Column}
		for _, v := range []Float{c.Published, c.PublishedSpread, c.Measured, c.Spread, c.Ratio} {
			line = append(line, csvNumber(v))
		}
		notes := r.caveats()
		if c.Failure != "" {
			notes = append(notes, c.Failure)
		}
		line = append(line, strconv.Itoa(c.Repeats), strconv.FormatBool(c.Lost), strings.Join(notes, "; "))
		lines = append(lines, line)
	}
	var file bytes.Buffer
	_ = csv.NewWriter(&file).WriteAll(lines) // A Buffer cannot fail.
	return file.Bytes()
}

func csvNumber(v Float) string {
	if Missing(v) {
		return ""
	}
	return strconv.FormatFloat(float64(v), 'g', -1, 64)
}

// latexSymbols has the characters of a table that pdflatex cannot set as text.
var latexSymbols = map[rune]string{
	'±': `$\pm$`, '≥': `$\ge$`, '–': "--", '†': `$^\dagger$`, 'ε': `$\varepsilon$`, '∞': `$_\infty$`, '|': `$|$`,
}

func latexText(text string) string {
	var escaped strings.Builder
	for _, character := range text {
		escaped.WriteString(cmp.Or(latexSymbols[character], export.EscapeLaTeX(string(character))))
	}
	return escaped.String()
}

// LaTeX is a tabular that needs no package. Its foot explains the dagger and has the caveats, so that they are printed too.
func (r *Report) LaTeX() []byte {
	var file bytes.Buffer
	for _, note := range r.Notes {
		fmt.Fprintf(&file, "%% %s\n", note)
	}
	fmt.Fprintf(&file, "\\begin{tabular}{l%s}\n\\hline\n", strings.Repeat("rr", len(r.Columns)))
	for i, line := range r.grid("†") {
		for at, cell := range line {
			line[at] = latexText(cell)
		}
		file.WriteString(strings.Join(line, " & ") + " \\\\\n")
		if i == 0 {
			file.WriteString("\\hline\n")
		}
	}
	file.WriteString("\\hline\n")
	for _, note := range r.footnotes() {
		fmt.Fprintf(&file, "\\multicolumn{%d}{l}{\\footnotesize %s} \\\\\n", 1+2*len(r.Columns), latexText(note))
	}
	file.WriteString("\\end{tabular}\n")
	return file.Bytes()
}

func (r *Report) footnotes() []string {
	var notes []string
	if slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Lost }) {
		notes = append(notes, "† Worse than the published figure.")
	}
	if r.Repeats.Most > 0 {
		notes = append(notes, r.DescribeRepeats())
	}
	for _, caveat := range r.caveats() {
		notes = append(notes, "Note: "+caveat+".")
	}
	return notes
}
