// Package export writes models and their answers for other programs.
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
	"basislab/models/dense"
	"basislab/models/likelihood"
	"basislab/models/table"
	"basislab/models/table/notation"
)

// WritePredictions writes CSV: the table's columns, the prediction, its 90%
// interval or each class's probability, and a note. Numbers keep full precision.
func WritePredictions(w io.Writer, m *models.Model, t *table.Table, p *models.Predictions) error {
	added := []string{"prediction"}
	for _, class := range m.Target.Levels {
		added = append(added, "p_"+class)
	}
	if !m.Classifies() {
		added = append(added, "lower", "upper")
	}
	added = append(added, "note")
	var row []string
	for _, c := range t.Columns {
		name := c.Name
		for slices.Contains(added, name) || name != c.Name && t.Find(name) != nil {
			name = "input_" + name
		}
		row = append(row, Inert(name))
	}
	out := csv.NewWriter(w)
	if err := out.Write(append(row, added...)); err != nil {
		return err
	}
	classes := likelihood.Likeliest(p.Answers)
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

// NotesHeader is the HTTP header that carries the reader's notes beside predictions, whose CSV has no place for them.
const NotesHeader = "Basislab-Notes"

// EncodeNotes writes the notes' texts as a JSON list in ASCII, and keeps it short enough for any proxy.
func EncodeNotes(notes []message.Note) string {
	const mostBytes = 3000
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

func number(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// Inert puts an apostrophe before text that a spreadsheet would run as a
// formula. Signed numbers, and a lone sign, stay as they are.
func Inert(cell string) string {
	if len(cell) < 2 || !strings.ContainsRune("=+-@", rune(cell[0])) || notation.IsNumber(cell) {
		return cell
	}
	return "'" + cell
}

// WriteActivations writes CSV: each row's line, then the value of each of the listed units, numbered from 1.
func WriteActivations(w io.Writer, m *models.Model, raw dense.Matrix, lines []int32, units []int) error {
	out, row := csv.NewWriter(w), []string{"line"}
	for i := range units {
		row = append(row, "unit_"+strconv.Itoa(i+1))
	}
	err := out.Write(row)
	for from, to := range dense.Blocks(raw.Cols) {
		values := m.Network.Values(m.Features(raw.ColRange(from, to)))
		for r := 0; r < values.Cols && err == nil; r++ {
			row[0] = strconv.Itoa(int(lines[from+r]))
			for i, k := range units {
				row[i+1] = number(values.At(k, r))
			}
			err = out.Write(row)
		}
		if err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
