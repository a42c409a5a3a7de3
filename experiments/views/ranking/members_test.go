package ranking_test

import (
	"testing"

	"basislab/experiments"
	"basislab/experiments/views/ranking"
	"basislab/models/table"
)

// The owner and a link's holder share one cache, and the owner's overlay has rows in it.
func TestALinkIsNeverGivenTheOwnersCachedOverlay(t *testing.T) {
	plan := threeFolds
	plan.Columns = map[string]table.Type{"side": experiments.Ignore}
	members := fitAll(t, wave(90, 1), plan, new(int))
	for _, withData := range []bool{true, false, true} {
		found, err := ranking.NewComparison(members, "", withData)
		if err != nil {
			t.Fatal(err)
		}
		hasPoints := found.Overlay.Points != nil
		hasRunID := found.Entries[0].RunID != ""
		if hasPoints != withData || hasRunID != withData {
			t.Errorf("with data %v, it has points %v and a run's ID %v", withData, hasPoints, hasRunID)
		}
	}
}
