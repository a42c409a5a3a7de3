package names

import (
	"strings"
	"testing"
)

func TestAnyTextBecomesOneShortLine(t *testing.T) {
	cases := []struct{ text, want string }{
		{"  wine \t\r\n quality ", "wine quality"},
		{"a\x00b", "a b"},
		{"caf\xe9", "caf\ufffd"},
		{strings.Repeat("é", 201), strings.Repeat("é", 200)},
	}
	for _, c := range cases {
		got := Tidy(c.text)
		if got != c.want {
			t.Errorf("Tidy(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func TestATypedNameHas1To200Characters(t *testing.T) {
	for _, name := range []string{"x", strings.Repeat("é", 200)} {
		if got, err := Check(name); got != name || err != nil {
			t.Errorf("Check(%q) = %q, %v", name, got, err)
		}
	}
	for _, name := range []string{"", " \n", strings.Repeat("é", 201)} {
		if _, err := Check(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
