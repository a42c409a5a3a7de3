package source

import (
	"slices"
	"strings"
)

// Texts is a list of strings that lie end to end, which spares the garbage collector a pointer for each.
// The zero value is an empty list. It holds up to 4 GB, which is more than a file may unpack to.
type Texts struct {
	joined strings.Builder
	ends   []uint32
}

// Reserve makes room for more bytes of text.
func (t *Texts) Reserve(bytes int) { t.joined.Grow(bytes) }

// Append adds a string. Both buffers grow by doubling, where a plain append would add a quarter and copy far more often.
func (t *Texts) Append(text string) {
	t.joined.Grow(len(text))
	t.joined.WriteString(text)
	if len(t.ends) == cap(t.ends) {
		t.ends = slices.Grow(t.ends, len(t.ends))
	}
	t.ends = append(t.ends, uint32(t.joined.Len()))
}

// Len returns the number of strings.
func (t *Texts) Len() int { return len(t.ends) }

// At returns string i.
func (t *Texts) At(i int) string {
	start := uint32(0)
	if i > 0 {
		start = t.ends[i-1]
	}
	return t.joined.String()[start:t.ends[i]]
}

// Joined returns all the strings, with nothing between them.
func (t *Texts) Joined() string { return t.joined.String() }
