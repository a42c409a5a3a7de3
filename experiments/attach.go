package experiments

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/models"
	"basislab/models/exchange"
	"basislab/models/fit"
	"basislab/models/table"
)

// Attach readies an imported network for a table, which may be nil. It names
// the inputs and the target, by default after the table's columns, and records
// their ranges there.
func Attach(network *exchange.Import, t *table.Table, inputs []string, target string) error {
	m := network.Model
	if target == "" && t != nil && t.Find(m.Target.Name) == nil {
		target = t.Columns[len(t.Columns)-1].Name
	}
	if target != "" {
		m.Target.Name = target
	}
	if len(inputs) == 0 && t != nil && !network.Named {
		inputs = inputsOf(t, m)
		network.Notes = append(network.Notes, table.Notef("The file does not name its inputs, so they were taken in the table's order: %s.", table.QuoteList(inputs)))
	}
	if len(inputs) > 0 {
		if err := network.NameInputs(inputs); err != nil {
			return err
		}
	}
	if t == nil {
		return nil
	}
	p, err := newGivenProblem(m, t, Spec{Holdout: new(0.0)})
	if err != nil {
		return err
	}
	for i := range m.Inputs {
		learnRange(&m.Inputs[i].Variable, p.raw.Row(i))
	}
	learnRange(&m.Target, p.y)
	if m.Sphere != nil && m.Sphere.Map == models.Normalise {
		m.Sphere.Radius = max(math.Sqrt(stat.Mean(m.Inputs.Features(p.raw).ColumnSquares(), nil)), 1e-9)
	}
	return nil
}

// inputsOf lists the columns beside the target, less the unusable ones if that gives the right number.
func inputsOf(t *table.Table, m *models.Model) []string {
	var all, usable []string
	for _, c := range t.Columns {
		if c != t.Find(m.Target.Name) && !c.IsSplit() {
			if all = append(all, c.Name); c.Unusable() == "" {
				usable = append(usable, c.Name)
			}
		}
	}
	if len(usable) == len(m.Inputs) {
		return usable
	}
	return all
}

func learnRange(v *models.Variable, raw []float64) {
	if present := slices.DeleteFunc(slices.Clone(raw), math.IsNaN); v.Levels == nil && !v.HasRange() && len(present) > 0 {
		v.Low, v.High = fit.RoundOutwards(floats.Min(present), floats.Max(present))
	}
}
