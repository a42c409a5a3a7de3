package message

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
)

func TestAnInputErrorKeepsItsWordsWhenItIsWrapped(t *testing.T) {
	wrapped := fmt.Errorf("reading: %w", Errorf("line %d is empty", 3))
	fault, ok := errors.AsType[*InputError](wrapped)
	if !ok || fault.Error() != "line 3 is empty" {
		t.Errorf("got %v from %v", fault, wrapped)
	}
}

// Notes are stored with runs, and a share without data relies on the mark.
func TestOnlyANoteThatQuotesTheFileIsMarkedPrivate(t *testing.T) {
	notes := []Note{Notef("Skipped %d lines.", 2), PrivateNotef("Read %s.", "Trial")}
	got, err := json.Marshal(notes)
	const want = `[{"text":"Skipped 2 lines."},{"text":"Read Trial.","private":true}]`
	if err != nil || string(got) != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}
