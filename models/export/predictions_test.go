package export_test

import (
	"strings"
	"testing"

	"basislab/internal/message"
	"basislab/models/export"
)

func TestACellThatASpreadsheetWouldRunIsMadeText(t *testing.T) {
	cells := map[string]string{"=1+1": "'=1+1", "@sum": "'@sum", "-a": "'-a", "-1,5": "-1,5", "-": "-", "a=1": "a=1"}
	for cell, want := range cells {
		got := export.Inert(cell)
		if got != want {
			t.Errorf("%s became %s, want %s", cell, got, want)
		}
	}
}

func TestNotesFitInAHeader(t *testing.T) {
	long := message.Note{Text: strings.Repeat("x", 3000)}
	got := export.EncodeNotes([]message.Note{{Text: "é😀"}, long, {Text: "short"}})
	const want = `["\u00e9\ud83d\ude00","Left out 2 more notes."]`
	if got != want {
		t.Errorf("got %.100s, want %s", got, want)
	}
}
