// Package experiments is the one path from a table and a spec to a scored
// model, for the command line and the workers alike.
package experiments

import (
	"maps"
	"slices"

	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/table"
)

// DefaultHoldout is the share of rows kept for testing.
const DefaultHoldout = 0.2

// MaxSeed is the largest seed, which every JSON reader still holds exactly.
const MaxSeed = 1<<53 - 1

// MaxFolds bounds a cross-validation.
const MaxFolds = 20

// Ignore stands in place of a type, and leaves a column out.
const Ignore table.Type = "ignore"

// Spec says what to fit. With the same file it always gives the same model.
type Spec struct {
	Target      string       `json:"target" doc:"The column to predict."`
	Model       string       `json:"model,omitempty" doc:"The recipe; hybrid by default."`
	Settings    fit.Settings `json:"settings,omitempty" doc:"The recipe's settings, as /recipes lists them."`
	Seed        uint64       `json:"seed,omitempty" doc:"Decides the split and the fit."`
	Holdout     *float64     `json:"holdout,omitempty" doc:"The share of rows kept for testing; 0.2 by default."`
	SplitColumn string       `json:"split_column,omitempty" doc:"A column of train and test, in place of holdout."`
	Folds       int          `json:"folds,omitempty" doc:"Cut the rows into this many folds, in place of holdout."`
	Fold        int          `json:"fold,omitempty" doc:"The fold that is held out, from 0."`
	// Columns overrides what the file suggests.
	Columns map[string]table.Type `json:"columns,omitempty" doc:"By column name: number, date, category or ignore."`
}

// Normalise checks what can be checked without the table, and fills in the defaults.
func (s Spec) Normalise() (Spec, *fit.Recipe, error) {
	recipe, err := recipes.Find(s.Model)
	if err != nil {
		return s, nil, err
	}
	s.Model = recipe.Name
	if s.Settings, err = recipe.Check(s.Settings); err != nil {
		return s, nil, err
	}
	if s.Holdout == nil && s.SplitColumn == "" && s.Folds == 0 {
		s.Holdout = new(DefaultHoldout)
	}
	switch {
	case s.Target == "":
		err = message.Errorf("choose the target: the column to predict")
	case s.Seed > MaxSeed:
		err = message.Errorf("the seed must be at most %d", uint64(MaxSeed))
	case s.Holdout != nil && s.SplitColumn != "":
		err = message.Errorf("give a holdout or a split column, not both")
	case s.Folds != 0 && (s.Holdout != nil || s.SplitColumn != ""):
		err = message.Errorf("folds take the place of a holdout or a split column")
	case s.Folds < 0 || s.Folds == 1 || s.Folds > MaxFolds || s.Fold < 0 || s.Fold >= max(s.Folds, 1):
		err = message.Errorf("there are from 2 to %d folds, which count from 0", MaxFolds)
	case s.Holdout != nil && !(*s.Holdout >= 0 && *s.Holdout <= 0.9):
		err = message.Errorf("the holdout is a share of the rows from 0 to 0.9, not %v", *s.Holdout)
	default:
		err = CheckTypes(s.Columns)
	}
	return s, recipe, err
}

// CheckTypes refuses a column type that does not exist.
func CheckTypes(columns map[string]table.Type) error {
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		if !slices.Contains([]table.Type{table.Number, table.Date, table.Category, Ignore}, columns[name]) {
			return message.Errorf("column %s can be a number, date, category or ignore, not %s", message.Quote(name), message.Quote(string(columns[name])))
		}
	}
	return nil
}

// With returns the spec with one setting changed.
func (s Spec) With(setting string, value any) Spec {
	settings := fit.Settings{}
	maps.Copy(settings, s.Settings)
	settings[setting], s.Settings = value, settings
	return s
}

// OnAllRows returns the spec with no row held out.
func (s Spec) OnAllRows() Spec {
	if s.SplitColumn != "" {
		columns := map[string]table.Type{}
		maps.Copy(columns, s.Columns)
		columns[s.SplitColumn], s.Columns = Ignore, columns
	}
	s.SplitColumn, s.Holdout = "", new(0.0)
	s.Folds, s.Fold = 0, 0
	return s
}
