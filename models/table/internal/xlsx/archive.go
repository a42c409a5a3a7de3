package xlsx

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
	"basislab/models/table/limits"
)

// The limits on a part.
const (
	// maxSmallPartBytes is for those that hold no cells, such as the styles.
	maxSmallPartBytes = 32 << 20
	// maxCompression is the most by which a larger part may have shrunk. Sheets shrink by 5 to 20.
	maxCompression = 100
	// maxTokenBytes bounds a tag or a text, which the XML decoder holds whole. A cell has 32,767 characters at most.
	maxTokenBytes = 1 << 20
)

// archive opens parts, and holds them all to one limit.
type archive struct {
	meter    *limits.Meter
	parts    map[string]*zip.File // by lower-case name
	unpacked uint64
}

func openArchive(whole []byte, meter *limits.Meter) (*archive, error) {
	const (
		entryMark     = "PK\x01\x02" // starts each entry of a zip's directory
		bytesPerEntry = 400          // what the zip reader keeps of one
		mostEntries   = 100_000      // far more than a workbook has
	)
	entries := bytes.Count(whole, []byte(entryMark))
	if entries > mostEntries {
		return nil, message.Errorf("the file is an archive of more than %d parts, and not an xlsx workbook", mostEntries)
	}
	if err := meter.Charge(bytesPerEntry * entries); err != nil {
		return nil, err
	}
	reader, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		return nil, err
	}
	a := &archive{meter: meter, parts: map[string]*zip.File{}}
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
func (a *archive) walk(name string, mostBytes uint64, visit func(xml.Token) error) error {
	part := a.parts[partKey(name)]
	if part == nil {
		return nil
	}
	size := part.UncompressedSize64 // the zip reader fails at a part that is longer
	if size > limits.MaxUnpackedBytes-a.unpacked {
		return limits.ErrUnpackedTooLarge
	}
	isOverCompressed := size > maxSmallPartBytes && size > maxCompression*part.CompressedSize64
	if size > mostBytes || isOverCompressed {
		return message.Errorf("the workbook's part %s unpacks to %d MB, far more than such a part needs; "+
			"copy the table to a new workbook, or save it as CSV", message.Quote(part.Name), size>>20)
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	err = a.decode(content, visit)
	if errors.Is(err, io.EOF) || errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// decode visits tokens until the decoder or visit returns an error.
func (a *archive) decode(content io.Reader, visit func(xml.Token) error) error {
	guard := &tokenGuard{from: content, archive: a}
	decoder := xml.NewDecoder(bufio.NewReader(guard))
	decoder.CharsetReader = decodeCharset
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return err
		}
		guard.sinceToken = 0
		if err := visit(token); err != nil {
			return err
		}
	}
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
	archive    *archive
	sinceToken int
}

func (g *tokenGuard) Read(p []byte) (int, error) {
	if err := g.archive.meter.Check(); err != nil {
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
func (a *archive) elements(name string, visit func(xml.StartElement) error) error {
	return a.walk(name, maxSmallPartBytes, func(token xml.Token) error {
		start, ok := token.(xml.StartElement)
		if !ok {
			return nil
		}
		bytes := limits.StringBytes
		for _, attribute := range start.Attr {
			bytes += limits.StringBytes + len(attribute.Value)
		}
		if err := a.meter.Charge(bytes); err != nil {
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
func (a *archive) relationshipsOf(name string) (relationships, error) {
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
