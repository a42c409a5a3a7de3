package notation

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// CleanText gives names that look alike the same bytes: composed accents, single spaces, and no invisible characters.
func CleanText(text string) string {
	return strings.Join(strings.FieldsFunc(norm.NFC.String(text), isInvisible), " ")
}

func isInvisible(r rune) bool {
	const byteOrderMark, zeroWidthSpace = '\ufeff', '\u200b'
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == byteOrderMark || r == zeroWidthSpace
}

// FoldText is equal for spellings that differ only in letter case, width or a final full stop.
func FoldText(text string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(text)), ".")
}
