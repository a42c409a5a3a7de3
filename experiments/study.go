package experiments

import (
	"cmp"
	"fmt"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/table"
)

// The kinds of study.
const (
	// Stability repeats a fit, to see how its audit varies.
	Stability = "stability"
	// Race fits an MLP from each kind of start.
	Race = "race"
)

// MaxStudySeeds bounds a study.
const MaxStudySeeds = 50

// StudyPlan says how to repeat a run. Each seed decides a split as well as a fit.
type StudyPlan struct {
	Kind  string `json:"kind" enum:"stability,race"`
	Seeds int    `json:"seeds,omitempty" doc:"10 by default."`
	Units int    `json:"units,omitempty" doc:"For a race: each MLP's size, 8 by default."`
}

// Title names the study.
func (p StudyPlan) Title() string {
	if p.Kind == Race {
		return "a race of starts"
	}
	return "over seeds"
}

// Group names what a spec varies, besides its seed.
func (p StudyPlan) Group(spec Spec) string {
	if p.Kind == Race {
		return fmt.Sprint(spec.Settings["init"])
	}
	return spec.Label()
}

// Specs lists the fits that repeat a run, given its spec and its summary. An
// imported network is repeated as our own MLP of its size, on its inputs.
func (p StudyPlan) Specs(t *table.Table, base Spec, done Summary) (specs []Spec, err error) {
	seeds := cmp.Or(p.Seeds, 10)
	if seeds < 2 || seeds > MaxStudySeeds || p.Kind != Race && p.Kind != Stability {
		return nil, message.Errorf("a study is a race or stability, over 2 to %d seeds", MaxStudySeeds)
	}
	if done.TrainedElsewhere {
		base.Model, base.Settings, base.Columns = "mlp", fit.Settings{"units": done.Units}, onlyColumns(t, done)
		if done.Task == models.Classification {
			base.Columns[t.Find(base.Target).Name] = table.Category
		}
	}
	if base.Holdout != nil && *base.Holdout == 0 {
		base.Holdout = nil
	}
	variants := []Spec{base}
	if p.Kind == Race {
		base.Model, base.Settings, variants = "mlp", fit.Settings{"units": cmp.Or(p.Units, 8), "inputs": "sphere"}, nil
		for _, start := range recipes.MLPStarts() {
			variants = append(variants, base.With("init", start))
		}
	}
	for seed := range uint64(seeds) {
		for _, spec := range variants {
			spec.Seed = seed + 1
			if spec, _, err = spec.Normalise(); err != nil {
				return nil, err
			}
			specs = append(specs, spec)
		}
	}
	_, err = Check(t, specs[0])
	return specs, err
}

// onlyColumns ignores every column that a finished run did not use.
func onlyColumns(t *table.Table, done Summary) map[string]table.Type {
	columns := map[string]table.Type{}
	for _, c := range t.Columns {
		columns[c.Name] = Ignore
	}
	for _, name := range done.Inputs {
		columns[t.Find(name).Name] = t.Find(name).Type
	}
	return columns
}
