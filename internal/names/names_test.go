package names

import (
	"strings"
	"testing"
)

func TestAnyTextBecomesOneShortLine(t *testing.T) {
	cases := map[string]string{
		"  wine \t\r\n quality ": "wine quality",
		"a\x00b":                 "a b",
		"caf\xe9":                "caf\ufffd",
		strings.Repeat("é", 201): strings.Repeat("é", 200),
	}
	for text, want := range cases {
		got := Tidy(text)
		if got != want {
			t.Errorf("Tidy(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestATypedNameHas1To200Characters(t *testing.T) {
	accepted := map[string]bool{"": false, " \n": false, "x": true, strings.Repeat("é", 200): true, strings.Repeat("é", 201): false}
	for name, want := range accepted {
		_, err := Check(name)
		if (err == nil) != want {
			t.Errorf("Check(%q) gives %v", name, err)
		}
	}
}
