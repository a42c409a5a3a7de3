package export

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/table"
	"basislab/models/table/notation"
)

// WritePredictions writes CSV: the table's columns, the prediction, its 90%
// interval or each class's probability, and a note. Numbers keep full precision.
func WritePredictions(w io.Writer, m *models.Model, t *table.Table, p *models.Predictions) error {
	out := csv.NewWriter(w)
	if err := out.Write(predictionsHeader(m, t)); err != nil {
		return err
	}
	classes := p.Classes()
	var row []string
	for r := range t.Rows() {
		row = row[:0]
		for _, c := range t.Columns {
			row = append(row, Inert(c.Text(r)))
		}
		if m.Classifies() {
			row = append(row, Inert(m.Target.Levels[classes[r]]))
		}
		for o := range p.Answers.Rows {
			row = append(row, number(p.Answers.At(o, r)))
		}
		if p.Lower != nil {
			row = append(row, number(p.Lower[r]), number(p.Upper[r]))
		} else if !m.Classifies() {
			row = append(row, "", "")
		}
		row = append(row, Inert(p.Notes[r]))
		if err := out.Write(row); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// predictionsHeader names the table's columns, and then the added ones. One of the table's gives way if it has such a name.
func predictionsHeader(m *models.Model, t *table.Table) []string {
	added := []string{"prediction"}
	for _, class := range m.Target.Levels {
		added = append(added, "p_"+class)
	}
	if !m.Classifies() {
		added = append(added, "lower", "upper")
	}
	added = append(added, "note")
	var names []string
	for _, c := range t.Columns {
		name := c.Name
		for slices.Contains(added, name) || name != c.Name && t.Find(name) != nil {
			name = "input_" + name
		}
		names = append(names, Inert(name))
	}
	return append(names, added...)
}

// NotesHeader is the HTTP header that carries the reader's notes beside predictions, whose CSV has no place for them.
const NotesHeader = "Basislab-Notes"

// EncodeNotes writes the notes' texts as a JSON list in ASCII, and keeps it short enough for any proxy.
func EncodeNotes(notes []message.Note) string {
	const mostBytes = 3000 // some proxies allow 4 kB for all of a response's headers
	var items []string
	bytes := 0
	for i, note := range notes {
		item := asciiJSON(note.Text)
		bytes += len(item)
		if bytes > mostBytes {
			items = append(items, asciiJSON("Left out "+message.Count(len(notes)-i, "more note")+"."))
			break
		}
		items = append(items, item)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func asciiJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	var ascii strings.Builder
	for _, unit := range utf16.Encode([]rune(string(quoted))) {
		if unit <= '~' {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return ascii.String()
}

// number writes the fewest digits that give the same float64 again.
func number(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// Inert puts an apostrophe before text that a spreadsheet would run as a
// formula. Signed numbers, and a lone sign, stay as they are.
func Inert(cell string) string {
	if len(cell) < 2 || !strings.ContainsRune("=+-@", rune(cell[0])) || notation.IsNumber(cell) {
		return cell
	}
	return "'" + cell
}
