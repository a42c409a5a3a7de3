package experiments

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/table"
)

// Compared is the kind of study that sets recipes side by side.
const Compared = "comparison"

// MaxComparedFits bounds a comparison.
const MaxComparedFits = 500

// Comparison varies a spec's recipe, size and seed. Fits of one seed and fold share their split.
type Comparison struct {
	Spec
	Models []string `json:"models" doc:"The recipes. Each takes those of settings that it has."`
	Sizes  []int    `json:"sizes,omitempty" doc:"Values of units, for the recipes that have it. By default each chooses its own."`
	Seeds  int      `json:"seeds,omitempty" doc:"How many seeds, counting from seed; 1 by default."`
}

// Specs lists the fits, a whole split at a time, and checks them against the table.
func (c Comparison) Specs(t *table.Table) (specs []Spec, err error) {
	variants, err := c.variants()
	if err != nil {
		return nil, err
	}
	seeds, folds := cmp.Or(c.Seeds, 1), max(c.Folds, 1)
	switch {
	case len(variants) < 2:
		return nil, message.Errorf("choose at least two recipes or sizes to compare")
	case seeds < 1 || float64(seeds)*float64(folds*len(variants)) > MaxComparedFits || folds > MaxFolds:
		return nil, message.Errorf("a comparison has at most %d fits (recipes × sizes × seeds × folds), at least one seed, and at most %d folds", MaxComparedFits, MaxFolds)
	}
	for seed := range uint64(seeds) {
		for fold := range folds {
			for _, spec := range variants {
				spec.Seed, spec.Fold = c.Seed+seed, fold
				if spec, _, err = spec.Normalise(); err != nil {
					return nil, err
				}
				specs = append(specs, spec)
			}
		}
	}
	p, err := newProblem(t, specs[0])
	if err == nil && len(p.test) == 0 {
		err = message.Errorf("a comparison needs held-out rows, and this split has none")
	}
	return specs, err
}

func (c Comparison) variants() (variants []Spec, err error) {
	unused := maps.Clone(c.Settings)
	for _, name := range c.Models {
		recipe, err := recipes.Find(name)
		if err != nil {
			return nil, err
		}
		spec, sizes := c.Spec, []int{0}
		spec.Model, spec.Settings = recipe.Name, fit.Settings{}
		for _, s := range recipe.Settings {
			if value, given := c.Settings[s.Name]; given {
				spec.Settings[s.Name] = value
				delete(unused, s.Name)
			}
			if s.Name == "units" && len(c.Sizes) > 0 {
				sizes = c.Sizes[:min(len(c.Sizes), MaxComparedFits+1)]
			}
		}
		for _, size := range sizes {
			sized := spec
			if size != 0 {
				sized = spec.With("units", size)
			}
			if !slices.ContainsFunc(variants, func(v Spec) bool { return v.Label() == sized.Label() }) {
				variants = append(variants, sized)
			}
		}
	}
	if len(unused) > 0 {
		return nil, message.Errorf("none of these recipes has the setting %s", message.QuoteList(slices.Sorted(maps.Keys(unused))))
	}
	return variants, nil
}

// Label names the recipe, with the settings that are not its defaults.
func (s Spec) Label() string {
	words := []string{s.Model}
	if recipe, err := recipes.Find(s.Model); err == nil {
		for _, setting := range recipe.Settings {
			if value, given := s.Settings[setting.Name]; given && fmt.Sprint(value) != fmt.Sprint(setting.Default) {
				words = append(words, fmt.Sprint(setting.Name, "=", value))
			}
		}
	}
	return strings.Join(words, " ")
}

// Split is equal for two specs of one table if and only if they hold out the same rows.
func (s Spec) Split() string {
	switch {
	case s.SplitColumn != "":
		return "column " + s.SplitColumn
	case s.Folds > 0:
		return fmt.Sprintf("seed %d, fold %d of %d", s.Seed, s.Fold+1, s.Folds)
	}
	return fmt.Sprintf("seed %d, %v%% held out", s.Seed, float32(100*s.HeldOut()))
}

// HeldOut is the share of the rows that a random split holds out, and 0 for any other split.
func (s Spec) HeldOut() float64 {
	if s.Holdout == nil {
		return 0
	}
	return *s.Holdout
}

// Losses returns each row's squared error or, for classes, 1 if it is wrong.
func (r *Result) Losses(rows Rows) []float64 {
	answers, y := r.Model.Interpret(r.Model.Scores(rows.Raw())), Cast[float64](rows.Target)
	losses := make([]float64, len(y))
	for i, actual := range y {
		if column := answers.Col(i); !r.Model.Classifies() {
			losses[i] = (column[0] - actual) * (column[0] - actual)
		} else if slices.Index(column, slices.Max(column)) != int(actual) {
			losses[i] = 1
		}
	}
	return losses
}
