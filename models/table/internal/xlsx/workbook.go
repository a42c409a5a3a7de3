package xlsx

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
)

// workbook is what an xlsx file's sheets share.
type workbook struct {
	*archive
	sheets []sheetEntry
	// from1904 marks a workbook that counts its days from 1904, and not from 1900.
	from1904 bool
	// styles holds what each cell style shows a number as.
	styles []numberFormat
	// sharedStrings are the texts that cells refer to by index.
	sharedStrings source.Texts
	// decimal is the mark for writing stored numbers, so that they agree with any that are stored as text.
	decimal string
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

// maxSheets bounds the list of names that is stored with a table.
const maxSheets = 10_000

func openWorkbook(job *source.Job, whole []byte) (*workbook, error) {
	parts, err := openArchive(whole, job.Meter)
	if err != nil {
		return nil, err
	}
	book := &workbook{archive: parts, decimal: job.Decimal}
	return book, book.readSharedParts()
}

func (b *workbook) sheetNames() []string {
	var names []string
	for _, entry := range b.sheets {
		names = append(names, entry.name)
	}
	return names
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
	return b.walk(part, limits.MaxUnpackedBytes, func(token xml.Token) error {
		if err := text.take(token); err != nil {
			return err
		}
		if end, ok := token.(xml.EndElement); !ok || end.Name.Local != "si" {
			return nil
		}
		shared := text.flush()
		if err := b.meter.Charge(limits.BytesPerByteRead*len(shared) + limits.StringBytes); err != nil {
			return err
		}
		b.sharedStrings.Append(shared)
		return nil
	})
}

func (b *workbook) sharedString(index string) (string, bool) {
	at, err := strconv.Atoi(index)
	if err != nil || at < 0 || at >= b.sharedStrings.Len() {
		return "", false
	}
	return b.sharedStrings.At(at), true
}

func (b *workbook) chooseSheet(wanted string) (sheetEntry, error) {
	if wanted == "" {
		return b.firstTable()
	}
	at := slices.IndexFunc(b.sheets, func(entry sheetEntry) bool { return strings.EqualFold(entry.name, wanted) })
	if at < 0 {
		return sheetEntry{}, message.Errorf("the workbook has no sheet %s; its sheets are %s",
			message.Quote(wanted), message.QuoteList(b.sheetNames()))
	}
	return b.sheets[at], nil
}

// firstTable returns the first visible sheet that looks like a table, or else the first that holds anything.
func (b *workbook) firstTable() (sheetEntry, error) {
	var filled []sheetEntry
	for _, entry := range b.sheets {
		if entry.hidden {
			continue
		}
		head, err := b.readSheet(entry, limits.HeadRecords)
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
