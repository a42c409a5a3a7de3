package studies

import (
	"slices"

	"basislab/experiments/views/ranking"
)

// hasTests reports whether any start of a race could be tested against the random one.
func hasTests(study ranking.Study) bool {
	return slices.ContainsFunc(study.Groups, func(group ranking.Group) bool { return group.AgainstRandom != nil })
}
