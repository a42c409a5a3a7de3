package message

import (
	"strings"
	"testing"
)

func TestLongTextIsCutBetweenCharacters(t *testing.T) {
	for _, character := range []string{"a", "é", "名", "😀"} {
		longest := strings.Repeat(character, 60)
		if Shorten(longest) != longest {
			t.Errorf("60 of %s became %s", character, Shorten(longest))
		}
		want := strings.Repeat(character, 57) + "…"
		for _, count := range []int{61, 62, 100_000} {
			got := Shorten(strings.Repeat(character, count))
			if got != want {
				t.Errorf("%d of %s became %s", count, character, got)
			}
		}
	}
}

func TestWording(t *testing.T) {
	letters := strings.Split("abcdefghijklmn", "")
	const twelve = `"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"`
	for _, c := range []struct{ got, want string }{
		{Quote(""), `""`},
		{Quote("béton"), `"béton"`},
		{Quote("a \"b\"\n\x1b\xff"), `"a \"b\"\n\x1b\xff"`},
		{Quote(strings.Repeat("x", 61)), `"` + strings.Repeat("x", 57) + `…"`},
		{QuoteList(nil), ""},
		{QuoteList([]string{"a, b"}), `"a, b"`},
		{QuoteList(letters[:12]), twelve},
		{QuoteList(letters), twelve + " and 2 more"},
		{Count(0, "row"), "0 rows"},
		{Count(1, "row"), "1 row"},
		{Count(2, "more note"), "2 more notes"},
		{ListNumbers(nil), ""},
		{ListNumbers([]int{1, 4, 5}), "1, 4, 5"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}
