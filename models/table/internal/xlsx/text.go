package xlsx

import (
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"

	"basislab/internal/message"
)

// richText gathers the text of a value or a string, without the phonetic readings that Japanese workbooks add.
type richText struct {
	text               []byte
	inText, inPhonetic bool
}

func (r *richText) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		r.inText = token.Name.Local == "t" || token.Name.Local == "v"
		if token.Name.Local == "rPh" {
			r.inPhonetic = true
		}
	case xml.EndElement:
		r.inText = false
		if token.Name.Local == "rPh" {
			r.inPhonetic = false
		}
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
