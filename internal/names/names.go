// Package names makes text fit to name a table, a run, a study or a key, and gives a download a suitable extension.
package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"basislab/internal/message"
)

// maxLength is the most characters in the name of a table, a run, a study or a key.
const maxLength = 200

// Tidy makes any text fit to be a name: valid UTF-8 on one line, and not too long.
func Tidy(name string) string {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	words := strings.FieldsFunc(strings.ToValidUTF8(name, string(utf8.RuneError)), isBreak)
	runes := []rune(strings.Join(words, " "))
	return string(runes[:min(len(runes), maxLength)])
}

// Check tidies a name that a user has typed. It refuses one that is too long, where [Tidy] would cut it.
func Check(name string) (string, error) {
	tidy := Tidy(name)
	if tidy == "" || utf8.RuneCountInString(name) > maxLength {
		return "", message.Errorf("a name has 1 to %d characters", maxLength)
	}
	return tidy, nil
}
