package grow

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models/fit/train"
	"basislab/models/unit"
)

// A growing network sees only its active inputs, since a step costs the square
// of their number. It drops those that the rows do not determine, and screens
// the idle ones for a way back in.

// activateFirstInputs starts with those that pass the screening. With more, a few rows could not tell which of them matter.
func (g *Grower) activateFirstInputs() {
	ranked, significant := g.screenIdleInputs()
	count := max(significant, leastFirstInputs)
	g.activate(ranked[:min(count, len(ranked), maxActive)])
}

// reviseInputs drops the inputs that the prior has switched off, and admits those that the residuals call for.
func (g *Grower) reviseInputs() {
	next := g.determinedInputs()
	ranked, significant := g.screenIdleInputs()
	room := maxActive - len(next)
	next = append(next, ranked[:min(significant, maxAdmitted, room)]...)
	if !slices.Equal(next, g.active) {
		g.activate(next)
	}
}

// determinedInputs lists the active features whose weights the rows determine, and always the best of them.
func (g *Grower) determinedInputs() []int {
	freedoms := g.InputDegreesOfFreedom
	if freedoms == nil { // no training has measured them
		return slices.Clone(g.active)
	}
	var determined []int
	best := floats.MaxIdx(freedoms)
	for j, feature := range g.active {
		if freedoms[j] > leastInputFreedom || j == best {
			determined = append(determined, feature)
		}
	}
	return determined
}

// activate makes the listed features the active ones. Those that were active keep their weights and their prior.
func (g *Grower) activate(features []int) {
	slices.Sort(features)
	from := make([]int, len(features))
	precisions := make([]float64, len(features))
	for j, feature := range features {
		from[j] = slices.Index(g.active, feature)
		if from[j] >= 0 {
			precisions[j] = g.Prior.Input[from[j]]
		} else {
			precisions[j] = train.StartingInputPrecision(len(features))
		}
	}
	g.active = features
	g.Problem = g.all.WithFeatures(features)
	g.Prior.Input = precisions
	g.InputDegreesOfFreedom = nil
	g.Network = g.Network.Remap(from)

	params := g.Network.Params()
	for i, slot := range g.Network.Slots() {
		if slot.Role == unit.Sensitivity && from[slot.Input] < 0 {
			params[i] = admittedWeight
		}
	}
	g.Network.SetParams(params)
}
