package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"basislab/internal/message"
)

// An xlsx file is a zip of XML parts (ECMA-376, parts 1 and 2). Only those that hold the table are opened, and they are
// streamed: a library would load each whole, and gives a cell's type and format only after loading its sheet.

// The limits on a part.
const (
	// maxSmallPartBytes is for those that hold no cells, such as the styles.
	maxSmallPartBytes = 32 << 20
	// Beyond that size, a part may not shrink by more than maxPacking. Sheets shrink by 5 to 20.
	maxPacking = 100
	// maxTokenBytes bounds a tag or a text, which the XML decoder holds whole. A cell has 32,767 characters at most.
	maxTokenBytes = 1 << 20
)

// xlsxArchive opens parts, and holds them all to one limit.
type xlsxArchive struct {
	meter    *meter
	parts    map[string]*zip.File // by lower-case name
	unpacked uint64
}

func openArchive(whole []byte, m *meter) (*xlsxArchive, error) {
	const (
		entryMark     = "PK\x01\x02"
		bytesPerEntry = 400
		mostEntries   = 100_000
	)
	entries := bytes.Count(whole, []byte(entryMark))
	if entries > mostEntries {
		return nil, message.Errorf("the file is an archive of more than %d parts, and not an xlsx workbook", mostEntries)
	}
	if err := m.charge(bytesPerEntry * entries); err != nil {
		return nil, err
	}
	reader, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		return nil, err
	}
	a := &xlsxArchive{meter: m, parts: map[string]*zip.File{}}
	for _, part := range reader.File {
		a.parts[partKey(part.Name)] = part
	}
	return a, nil
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// errEnough ends a walk early, without a fault.
var errEnough = errors.New("enough of the part has been read")

// walk gives each token of a part to visit. A part that is absent has none.
func (a *xlsxArchive) walk(name string, mostBytes uint64, visit func(xml.Token) error) error {
	part := a.parts[partKey(name)]
	if part == nil {
		return nil
	}
	size := part.UncompressedSize64 // the zip reader fails at a part that is longer
	if size > MaxUnpackedBytes-a.unpacked {
		return errUnpackedTooLarge
	}
	if size > mostBytes || size > maxSmallPartBytes && size > maxPacking*part.CompressedSize64 {
		return message.Errorf("the workbook's part %s unpacks to %d MB, far more than such a part needs; "+
			"copy the table to a new workbook, or save it as CSV", message.Quote(part.Name), size>>20)
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	guard := &tokenGuard{from: content, archive: a}
	decoder := xml.NewDecoder(bufio.NewReader(guard))
	decoder.CharsetReader = decodeCharset
	for err == nil {
		var token xml.Token
		if token, err = decoder.RawToken(); err == nil {
			guard.sinceToken = 0
			err = visit(token)
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func decodeCharset(name string, from io.Reader) (io.Reader, error) {
	charset, err := htmlindex.Get(name)
	if err != nil {
		return nil, err
	}
	return charset.NewDecoder().Reader(from), nil
}

// tokenGuard counts what a decoder reads, and stops it within a token that is too long or when the context ends.
type tokenGuard struct {
	from       io.Reader
	archive    *xlsxArchive
	sinceToken int
}

func (g *tokenGuard) Read(p []byte) (int, error) {
	if err := g.archive.meter.charge(0); err != nil {
		return 0, err
	}
	if g.sinceToken > maxTokenBytes {
		return 0, fmt.Errorf("a tag or a text in it is longer than %d MB", maxTokenBytes>>20)
	}
	n, err := g.from.Read(p)
	g.sinceToken += n
	g.archive.unpacked += uint64(n)
	return n, err
}

// elements gives each opening tag of a small part to visit, and charges for its attributes, which visit may keep.
func (a *xlsxArchive) elements(name string, visit func(xml.StartElement) error) error {
	return a.walk(name, maxSmallPartBytes, func(token xml.Token) error {
		start, ok := token.(xml.StartElement)
		if !ok {
			return nil
		}
		bytes := stringBytes
		for _, attribute := range start.Attr {
			bytes += stringBytes + len(attribute.Value)
		}
		if err := a.meter.charge(bytes); err != nil {
			return err
		}
		return visit(start)
	})
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// relationships holds the parts that one part refers to, by ID and by the last word of their type.
type relationships struct{ byID, byType map[string]string }

// relationshipsOf returns those of a part, or of the whole package for "".
func (a *xlsxArchive) relationshipsOf(name string) (relationships, error) {
	folder, file := path.Split(name)
	related := relationships{byID: map[string]string{}, byType: map[string]string{}}
	err := a.elements(folder+"_rels/"+file+".rels", func(element xml.StartElement) error {
		target := attribute(element, "Target")
		if !strings.HasPrefix(target, "/") {
			target = path.Join(folder, target)
		}
		related.byID[attribute(element, "Id")] = target
		related.byType[path.Base(attribute(element, "Type"))] = target
		return nil
	})
	return related, err
}
