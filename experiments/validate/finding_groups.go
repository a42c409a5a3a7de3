package validate

import (
	"math"

	"basislab/models/dense"
	"basislab/models/fit/mixed"
)

// isClearInGroups takes each group for one observation.
func (e Evidence) isClearInGroups(c contest) bool {
	agreement := e.Scheme.MeanOver(e.Rows, c.agreement())
	return agreement.IsPositive(findingLevel) || agreement.hasManyUnits() && c.isPlain(plainGain)
}

// isClearWithinGroups judges a contest among the rows of each group. Where the groups' own errors are large, an effect
// such as that of a dose shows there long before it lowers the error on a new group.
func (e Evidence) isClearWithinGroups(within contest) bool {
	agreement := e.Scheme.MeanOver(e.Rows, within.agreement())
	if !agreement.hasManyUnits() { // so few groups could show nothing, so their rows count one by one
		agreement = Scheme{}.MeanOver(e.Rows, within.agreement())
	}
	return agreement.IsPositive(findingLevel)
}

// hasManyUnits is also false where one huge group leaves few that count.
func (m Mean) hasManyUnits() bool { return math.Round(m.freedom+1) >= fewUnits }

// withinGroups returns each value less the mean of its group.
func (e Evidence) withinGroups(m dense.Matrix) dense.Matrix {
	groups := mixed.Runs(e.Scheme.Units(e.Rows))
	within := dense.New(m.Rows, m.Cols)
	for class, values := range m.RowSlices() {
		for _, group := range groups {
			for i, deviation := range deviations(dense.Pick(values, group)) {
				within.Set(class, group[i], deviation)
			}
		}
	}
	return within
}
