package studies

import (
	"slices"

	"basislab/experiments/views"
	"basislab/experiments/views/ranking"
	"basislab/web/results"
)

// hasTests reports whether any start of a race could be tested against the random one.
func hasTests(study ranking.Study) bool {
	return slices.ContainsFunc(study.Groups, func(group ranking.Group) bool { return group.AgainstRandom != nil })
}

// auditPath leads to the audit of one of a study's fits.
func auditPath(runID string) string {
	return results.Owner.Path(runID) + "?tab=" + views.EquivalenceTab.Name
}
