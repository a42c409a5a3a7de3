package datacheck

import (
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/internal/message"
)

// defaultSeeds is how many splits the form offers to compare on.
const defaultSeeds = 5

func (f Form) Comparison() (plan experiments.Comparison, err error) {
	if plan.Spec, err = f.Spec(); err != nil {
		return plan, err
	}
	plan.Models, plan.Settings = f.typed["models"], nil
	whole := func(text string) int {
		number, fault := strconv.Atoi(text)
		if fault != nil && err == nil {
			err = message.Errorf("sizes, seeds, folds and starts are whole numbers, not %s", message.Quote(text))
		}
		return number
	}
	plan.Seeds, plan.Folds = whole(f.value("seeds", defaultSeeds)), whole(f.value("folds", 0))
	starts := whole(f.value("starts", 1))
	for text := range strings.FieldsSeq(strings.ReplaceAll(f.typed.Get("sizes"), ",", " ")) {
		plan.Sizes = append(plan.Sizes, whole(text))
	}
	if plan.Folds != 0 {
		plan.SplitColumn, plan.Holdout = "", nil
	}
	if starts != 1 {
		plan.Spec = plan.With("starts", starts)
	}
	return plan, err
}
