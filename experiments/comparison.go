package experiments

import (
	"cmp"
	"maps"
	"slices"

	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/models/dense"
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
func (c Comparison) Specs(t *table.Table) ([]Spec, error) {
	variants, err := c.variants()
	if err != nil {
		return nil, err
	}
	if len(variants) < 2 {
		return nil, message.Errorf("choose at least two recipes or sizes to compare")
	}
	seeds := cmp.Or(c.Seeds, 1)
	folds := max(c.Folds, 1)
	fits := float64(seeds) * float64(folds*len(variants)) // An int could overflow.
	if seeds < 1 || fits > MaxComparedFits || folds > MaxFolds {
		return nil, message.Errorf("a comparison has at most %d fits (recipes × sizes × seeds × folds), "+
			"at least one seed, and at most %d folds", MaxComparedFits, MaxFolds)
	}
	splitBy, err := sharedSplitKind(t, variants[0])
	if err != nil {
		return nil, err
	}
	for i := range variants {
		variants[i].SplitBy = splitBy
	}
	var specs []Spec
	for seed := range uint64(seeds) {
		for fold := range folds {
			onSplit, err := onOneSplit(variants, c.Seed+seed, fold)
			if err != nil {
				return nil, err
			}
			specs = append(specs, onSplit...)
		}
	}
	return specs, nil
}

// onOneSplit gives some specs the same seed and fold, and normalises them.
func onOneSplit(variants []Spec, seed uint64, fold int) ([]Spec, error) {
	var specs []Spec
	for _, variant := range variants {
		variant.Seed = seed
		variant.Fold = fold
		spec, _, err := variant.Normalise()
		if err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

// sharedSplitKind decides once what all the fits hold out. Left to itself, each would choose by its own errors.
func sharedSplitKind(t *table.Table, spec Spec) (validate.Kind, error) {
	plan, err := Preview(t, spec)
	if err != nil {
		return "", err
	}
	if plan.Validation.Folds == 0 {
		return "", message.Errorf("a comparison needs held-out rows, and this split has none")
	}
	return splitByOf(plan.Validation), nil
}

// splitByOf returns the [Spec.SplitBy] that asks for a validation. A split column needs none.
func splitByOf(v Validation) validate.Kind {
	if v.Kind == validate.ByColumn {
		return ""
	}
	return v.Kind
}

// HoldOutAlike reports whether two runs with the same [Spec.Split] held out the same rows. Each may have chosen for itself
// among rows, groups and time. One that was stored without a validation had no such choice.
func HoldOutAlike(a, b *Validation) bool {
	choiceOf := func(v *Validation) Validation {
		if v == nil || v.Kind == validate.ByColumn || v.Kind == validate.ByRows {
			return Validation{}
		}
		return *v
	}
	return choiceOf(a) == choiceOf(b)
}

// variants lists each recipe at each size, once.
func (c Comparison) variants() ([]Spec, error) {
	var variants []Spec
	listed := map[string]bool{}
	unused := maps.Clone(c.Settings)
	for _, name := range c.Models {
		recipe, err := recipes.Find(name)
		if err != nil {
			return nil, err
		}
		for _, setting := range recipe.Settings {
			delete(unused, setting.Name)
		}
		for _, spec := range c.atEachSize(recipe) {
			if !listed[spec.Label()] {
				listed[spec.Label()] = true
				variants = append(variants, spec)
			}
		}
	}
	if len(unused) > 0 {
		names := slices.Sorted(maps.Keys(unused))
		return nil, message.Errorf("none of these recipes has the setting %s", message.QuoteList(names))
	}
	return variants, nil
}

// atEachSize gives a recipe those of the settings that it has, and each of the sizes if it takes one.
// A size of 0 leaves the choice to the recipe.
func (c Comparison) atEachSize(recipe *fit.Recipe) []Spec {
	spec := c.Spec
	spec.Model = recipe.Name
	spec.Settings = fit.Settings{}
	takesSize := false
	for _, setting := range recipe.Settings {
		if value, ok := c.Settings[setting.Name]; ok {
			spec.Settings[setting.Name] = value
		}
		if setting.Name == "units" {
			takesSize = true
		}
	}
	if !takesSize || len(c.Sizes) == 0 {
		return []Spec{spec}
	}
	// One size beyond the limit is enough for a plan to be refused, however long the list is.
	sizes := c.Sizes[:min(len(c.Sizes), MaxComparedFits+1)]
	specs := make([]Spec, len(sizes))
	for i, size := range sizes {
		specs[i] = spec
		if size != 0 {
			specs[i] = spec.With("units", size)
		}
	}
	return specs
}

// HeldOutLosses are the losses by which two fits are paired: on each held-out row that a result keeps, the squared error
// or, for classes, 1 if it is wrong.
type HeldOutLosses struct {
	Lines []int32
	// Baseline is nil for a run that was stored without a [HeldOut].
	Model, Baseline []float64
	// Units and Groups are as [HeldOut] has them.
	Units  []int
	Groups []string
}

// HeldOutLosses needs the result's detail.
func (r *Result) HeldOutLosses() *HeldOutLosses {
	held := r.Detail.HeldOut
	if held == nil {
		test := r.Detail.Test
		return &HeldOutLosses{Lines: test.Lines, Model: r.Losses(test), Units: dense.Indices(len(test.Lines))}
	}
	lossesOf := func(predicted [][]Float) []float64 {
		predictions := dense.From(len(predicted), len(held.Lines), Cast[float64](slices.Concat(predicted...)))
		return targetKindOf(r.Model.Target).losses(predictions, Cast[float64](held.Actual))
	}
	return &HeldOutLosses{
		Lines:    held.Lines,
		Model:    lossesOf(held.Predicted),
		Baseline: lossesOf(held.Baseline),
		Units:    held.Units,
		Groups:   held.Groups,
	}
}
