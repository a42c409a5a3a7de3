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

// These stand in for what a [StudyPlan] leaves out.
const (
	defaultStudySeeds = 10
	defaultRaceUnits  = 8
)

// StudyPlan says how to repeat a run. Each seed decides a fit and, unless time or a column does, its split.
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
func (p StudyPlan) Specs(t *table.Table, base Spec, done Summary) ([]Spec, error) {
	seeds := cmp.Or(p.Seeds, defaultStudySeeds)
	knownKind := p.Kind == Race || p.Kind == Stability
	if seeds < 2 || seeds > MaxStudySeeds || !knownKind {
		return nil, message.Errorf("a study is a race or stability, over 2 to %d seeds", MaxStudySeeds)
	}
	if done.TrainedElsewhere {
		base = asOwnMLP(t, base, done)
	}
	base, err := onSingleSplits(t, base, done)
	if err != nil {
		return nil, err
	}
	variants := p.variants(base)
	var specs []Spec
	for seed := range uint64(seeds) {
		onSplit, err := onOneSplit(variants, seed+1, base.Fold)
		if err != nil {
			return nil, err
		}
		specs = append(specs, onSplit...)
	}
	_, err = Check(t, specs[0])
	return specs, err
}

// onSingleSplits returns a spec whose every seed is one fit, which holds out what the run did: rows, groups or later rows.
// The seeds already vary the split, so a cross-validation of each would only take longer.
func onSingleSplits(t *table.Table, base Spec, done Summary) (Spec, error) {
	if base.SplitColumn != "" {
		return base, nil
	}
	if base.Folds == 0 && base.HeldOut() == 0 {
		base.Holdout = new(DefaultHoldout)
	}
	if done.Validation != nil && done.Metrics.Test != nil && !done.TrainedElsewhere {
		base.SplitBy = splitByOf(*done.Validation)
		return base, nil
	}
	plan, err := Preview(t, base)
	base.SplitBy = splitByOf(plan.Validation)
	return base, err
}

// variants lists the specs that are fitted with each seed.
func (p StudyPlan) variants(base Spec) []Spec {
	if p.Kind != Race {
		return []Spec{base}
	}
	base.Model = "mlp"
	base.Settings = fit.Settings{"units": cmp.Or(p.Units, defaultRaceUnits), "inputs": "sphere"}
	var variants []Spec
	for _, start := range recipes.MLPStarts() {
		variants = append(variants, base.With("init", start))
	}
	return variants
}

// asOwnMLP turns the spec of an imported network into one that fits an MLP of its size, on its columns.
func asOwnMLP(t *table.Table, spec Spec, done Summary) Spec {
	spec.Model = "mlp"
	spec.Settings = fit.Settings{"units": done.Units}
	spec.Columns = onlyColumns(t, done)
	if done.Task == models.Classification {
		spec.Columns[t.Find(spec.Target).Name] = table.Category
	}
	return spec
}

// onlyColumns ignores every column that a finished run did not use.
func onlyColumns(t *table.Table, done Summary) map[string]table.Type {
	columns := map[string]table.Type{}
	for _, c := range t.Columns {
		columns[c.Name] = Ignore
	}
	for _, name := range done.Inputs {
		column := t.Find(name)
		columns[column.Name] = column.Type
	}
	return columns
}
