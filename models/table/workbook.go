package table

import (
	"cmp"
	"encoding/xml"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
)

// workbook is what an xlsx file's sheets share.
type workbook struct {
	*xlsxArchive
	sheets   []sheetEntry
	from1904 bool
	// styles holds what each cell style shows a number as.
	styles []numberFormat
	// The shared strings lie end to end.
	strings    strings.Builder
	stringEnds []uint32
	// decimal is the mark for writing stored numbers, so that they agree with any that are stored as text.
	decimal string
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

const maxSheets = 10_000

func (job *reading) openWorkbook(whole []byte) (*source, error) {
	archive, err := openArchive(whole, job.meter)
	if err != nil {
		return nil, err
	}
	book := &workbook{xlsxArchive: archive, decimal: job.Options.Decimal}
	if err := book.readSharedParts(); err != nil {
		return nil, err
	}
	t := job.table
	for _, entry := range book.sheets {
		t.Sheets = append(t.Sheets, entry.name)
	}
	entry, err := book.chooseSheet(job.Options.Sheet, t.Sheets)
	if err != nil {
		return nil, err
	}
	t.Reading.Sheet = entry.name
	if job.Options.Sheet == "" && len(t.Sheets) > 1 {
		note := message.PrivateNotef("Read the sheet %s, of %s; the sheet setting chooses another.", message.Quote(entry.name),
			message.QuoteList(t.Sheets))
		t.Notes = append(t.Notes, note)
	}
	cells, err := book.readSheet(entry, maxRecords)
	if err != nil {
		return nil, err
	}
	t.Notes = append(t.Notes, cells.formulaNotes()...)
	next, err := cells.records()
	return &source{next: next, isSheet: true}, err
}

func (b *workbook) readSharedParts() error {
	root, err := b.relationshipsOf("")
	if err != nil {
		return err
	}
	main := cmp.Or(root.byType["officeDocument"], "xl/workbook.xml")
	related, err := b.relationshipsOf(main)
	if err != nil {
		return err
	}
	if err := b.readSheetList(main, related); err != nil {
		return err
	}
	if err := b.readStyles(cmp.Or(related.byType["styles"], "xl/styles.xml")); err != nil {
		return err
	}
	return b.readStrings(cmp.Or(related.byType["sharedStrings"], "xl/sharedStrings.xml"))
}

func (b *workbook) readSheetList(part string, related relationships) error {
	return b.elements(part, func(element xml.StartElement) error {
		switch element.Name.Local {
		case "workbookPr": // an extension may repeat it
			from1904, _ := strconv.ParseBool(attribute(element, "date1904"))
			b.from1904 = b.from1904 || from1904
		case "sheet":
			state := attribute(element, "state")
			b.sheets = append(b.sheets, sheetEntry{
				name:   attribute(element, "name"),
				part:   related.byID[attribute(element, "id")],
				hidden: state != "" && state != "visible",
			})
		}
		if len(b.sheets) > maxSheets {
			return message.Errorf("the workbook has more than %d sheets", maxSheets)
		}
		return nil
	})
}

func (b *workbook) readStyles(part string) error {
	custom := map[int]numberFormat{}
	inCellStyles := false
	return b.elements(part, func(element xml.StartElement) error {
		id, _ := strconv.Atoi(attribute(element, "numFmtId"))
		switch element.Name.Local {
		case "numFmt":
			custom[id] = formatOfCode(attribute(element, "formatCode"))
		case "cellXfs":
			inCellStyles = true
		case "xf":
			format, isCustom := custom[id]
			if !isCustom {
				format = builtInFormat(id)
			}
			if inCellStyles {
				b.styles = append(b.styles, format)
			}
		case "cellStyles", "dxfs": // they follow the cells' styles
			if inCellStyles {
				return errEnough
			}
		}
		return nil
	})
}

func (b *workbook) readStrings(part string) error {
	var text richText
	return b.walk(part, MaxUnpackedBytes, func(token xml.Token) error {
		if err := text.take(token); err != nil {
			return err
		}
		if end, ok := token.(xml.EndElement); !ok || end.Name.Local != "si" {
			return nil
		}
		shared := text.flush()
		if err := b.meter.charge(bytesPerByteRead*len(shared) + stringBytes); err != nil {
			return err
		}
		b.strings.WriteString(shared)
		b.stringEnds = append(b.stringEnds, uint32(b.strings.Len()))
		return nil
	})
}

func (b *workbook) sharedString(index string) (string, bool) {
	at, err := strconv.Atoi(index)
	if err != nil || at < 0 || at >= len(b.stringEnds) {
		return "", false
	}
	start := uint32(0)
	if at > 0 {
		start = b.stringEnds[at-1]
	}
	return b.strings.String()[start:b.stringEnds[at]], true
}

// richText gathers the text of a value or a string, without the phonetic readings that Japanese workbooks add.
type richText struct {
	text               []byte
	inText, inPhonetic bool
}

func (r *richText) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		r.inText = token.Name.Local == "t" || token.Name.Local == "v"
		r.inPhonetic = r.inPhonetic || token.Name.Local == "rPh"
	case xml.EndElement:
		r.inText = false
		r.inPhonetic = r.inPhonetic && token.Name.Local != "rPh"
	case xml.CharData:
		if r.inText && !r.inPhonetic {
			r.text = append(r.text, token...)
		}
	}
	if len(r.text) > maxTokenBytes {
		return message.Errorf("a cell of the workbook holds more than %d MB", maxTokenBytes>>20)
	}
	return nil
}

// escapedCharacter is how a workbook writes one that XML cannot hold, such as _x000D_.
var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// flush returns the text so far, and starts anew.
func (r *richText) flush() string {
	text := string(r.text)
	r.text = r.text[:0]
	if strings.Contains(text, "_x") {
		text = escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
			code, _ := strconv.ParseUint(strings.Trim(escape, "_x"), 16, 16)
			return string(rune(code))
		})
	}
	return strings.TrimSpace(text)
}

// chooseSheet takes the sheet that was asked for, or else the first visible one that looks like a table.
func (b *workbook) chooseSheet(wanted string, names []string) (sheetEntry, error) {
	if wanted != "" {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
		if at < 0 {
			return sheetEntry{}, message.Errorf("the workbook has no sheet %s; its sheets are %s", message.Quote(wanted), message.QuoteList(names))
		}
		return b.sheets[at], nil
	}
	var filled []sheetEntry
	for _, entry := range b.sheets {
		if entry.hidden {
			continue
		}
		head, err := b.readSheet(entry, headRecords)
		if err != nil {
			return entry, err
		}
		if head.looksLikeTable() {
			return entry, nil
		}
		if len(head.rows) > 0 {
			filled = append(filled, entry)
		}
	}
	if len(filled) == 0 {
		return sheetEntry{}, message.Errorf("the file is empty, or is an archive and not an xlsx workbook")
	}
	return filled[0], nil
}
