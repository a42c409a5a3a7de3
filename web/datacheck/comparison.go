package datacheck

import (
	"slices"
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/internal/message"
)

// defaultSeeds is how many splits the form offers to compare on.
const defaultSeeds = 5

// defaultRecipes are ticked when the form opens.
var defaultRecipes = []string{"hybrid", "prbfn2", "mlp", "rbf-kmeans", "linear"}

// isTicked reports whether a recipe is chosen for comparison. A browser sends nothing for a box that is not ticked, so
// the field for seeds tells a form that was sent from one that has just opened.
func (f Form) isTicked(recipe string) bool {
	if !f.typed.Has("seeds") {
		return slices.Contains(defaultRecipes, recipe)
	}
	return slices.Contains(f.typed["models"], recipe)
}

// Comparison returns the comparison of recipes that the form asks for.
func (f Form) Comparison() (experiments.Comparison, error) {
	spec, err := f.Spec()
	if err != nil {
		return experiments.Comparison{}, err
	}
	spec.Settings = nil // Each recipe runs with its defaults.
	plan := experiments.Comparison{Spec: spec, Models: f.typed["models"]}
	if plan.Seeds, err = wholeNumber(f.value("seeds", defaultSeeds)); err != nil {
		return plan, err
	}
	if plan.Folds, err = wholeNumber(f.value("folds", 0)); err != nil {
		return plan, err
	}
	starts, err := wholeNumber(f.value("starts", 1))
	if err != nil {
		return plan, err
	}
	if plan.Sizes, err = wholeNumbers(f.typed.Get("sizes")); err != nil {
		return plan, err
	}
	if plan.Folds != 0 { // The folds take the place of the test rows.
		plan.SplitColumn = ""
		plan.Holdout = nil
	}
	if starts != 1 {
		plan.Spec = plan.With("starts", starts)
	}
	return plan, nil
}

func wholeNumber(text string) (int, error) {
	number, err := strconv.Atoi(text)
	if err != nil {
		return 0, message.Errorf("sizes, seeds, folds and starts are whole numbers, not %s", message.Quote(text))
	}
	return number, nil
}

// wholeNumbers reads a list that is separated by commas or spaces.
func wholeNumbers(list string) ([]int, error) {
	var numbers []int
	for text := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		number, err := wholeNumber(text)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}
