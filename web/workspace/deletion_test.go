package workspace

import (
	"testing"

	"basislab/internal/lab"
)

func TestDeletionQuestionSaysWhatGoesAndWhatStays(t *testing.T) {
	questions := map[lab.Loss]string{
		{}:                                "Delete this? Nothing else goes with it.",
		{Runs: 1}:                         "Delete this, with its 1 run?",
		{Tables: 1, Studies: 2, Links: 3}: "Delete this, with its 1 table, 2 studies and 3 share links?",
		{Links: 1, Comparisons: 2}:        "Delete this, with its 1 share link? It also disappears from 2 comparisons.",
		{Compared: 2}:                     "Delete this? Nothing else goes with it. The 2 runs that it compares will stay.",
	}
	for loss, want := range questions {
		got := deletionQuestion("this", loss)
		if got != want+" This cannot be undone." {
			t.Errorf("%+v gave %q", loss, got)
		}
	}
}
