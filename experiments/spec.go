package experiments

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"basislab/experiments/validate"
	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/table"
)

// DefaultHoldout is the share of rows kept for testing when a table is too large to cross-validate.
const DefaultHoldout = 0.2

// MaxSeed is the largest seed, which every JSON reader still holds exactly.
const MaxSeed = 1<<53 - 1

// MaxFolds bounds a cross-validation.
const MaxFolds = 20

// maxHoldout leaves a tenth of the rows to train on.
const maxHoldout = 0.9

// NoColumn is a spec's group or time if the rows have none. A column of that very name takes precedence.
const NoColumn = "none"

// Ignore stands in place of a type, and leaves a column out.
const Ignore table.Type = "ignore"

// Spec says what to fit. With the same file it always gives the same model.
type Spec struct {
	Target      string         `json:"target" doc:"The column to predict."`
	Model       string         `json:"model,omitempty" doc:"The recipe; hybrid by default."`
	Settings    fit.Settings   `json:"settings,omitempty" doc:"The recipe's settings, as /recipes lists them."`
	Seed        uint64         `json:"seed,omitempty" doc:"Decides the split and the fit."`
	Holdout     *float64       `json:"holdout,omitempty" doc:"The share of rows kept for testing. By default, validation is automatic."`
	SplitColumn string         `json:"split_column,omitempty" doc:"A column of train and test, in place of holdout."`
	Folds       int            `json:"folds,omitempty" doc:"Cut the rows into this many folds, in place of holdout."`
	Fold        int            `json:"fold,omitempty" doc:"The fold that is held out, from 0."`
	Group       string         `json:"group,omitempty" doc:"The column that labels subjects or other groups of rows, or none. Found by default."`
	Time        string         `json:"time,omitempty" doc:"The column that says when each row was measured, or none. Found by default."`
	SplitBy     validate.Kind  `json:"split_by,omitempty" enum:"rows,groups,time," doc:"What is held out; by default, the cautious choice."`
	Link        fit.LinkChoice `json:"link,omitempty" enum:"identity,log,logit," doc:"The target's link; by default the data choose."`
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
	return s, recipe, s.check()
}

func (s Spec) check() error {
	if s.Target == "" {
		return message.Errorf("choose the target: the column to predict")
	}
	if s.Seed > MaxSeed {
		return message.Errorf("the seed must be at most %d", uint64(MaxSeed))
	}
	if !slices.Contains([]fit.LinkChoice{"", fit.Identity, fit.Log, fit.Logit}, s.Link) {
		return message.Errorf("the link can be identity, log or logit, not %s", message.Quote(string(s.Link)))
	}
	if err := s.checkSplit(); err != nil {
		return err
	}
	return CheckTypes(s.Columns)
}

// checkSplit refuses a spec that asks for two kinds of split, or for one that cannot be made.
func (s Spec) checkSplit() error {
	foldsInRange := s.Folds == 0 || s.Folds >= 2 && s.Folds <= MaxFolds
	foldInRange := s.Fold >= 0 && s.Fold < max(s.Folds, 1)
	holdoutInRange := s.HeldOut() >= 0 && s.HeldOut() <= maxHoldout
	switch {
	case s.Holdout != nil && s.SplitColumn != "":
		return message.Errorf("give a holdout or a split column, not both")
	case s.Folds != 0 && (s.Holdout != nil || s.SplitColumn != ""):
		return message.Errorf("folds take the place of a holdout or a split column")
	case !slices.Contains([]validate.Kind{"", validate.ByRows, validate.ByGroups, validate.ByTime}, s.SplitBy):
		return message.Errorf("rows can be split by rows, groups or time, not by %s", message.Quote(string(s.SplitBy)))
	case s.SplitBy != "" && s.SplitColumn != "":
		return message.Errorf("a split column chooses the rows itself, so they cannot also be split by %s", s.SplitBy)
	case !foldsInRange || !foldInRange:
		return message.Errorf("there are from 2 to %d folds, which count from 0", MaxFolds)
	case !holdoutInRange:
		return message.Errorf("the holdout is a share of the rows from 0 to %v, not %v", maxHoldout, s.HeldOut())
	}
	return nil
}

// CheckTypes refuses a column type that does not exist.
func CheckTypes(columns map[string]table.Type) error {
	known := []table.Type{table.Number, table.Date, table.Category, Ignore}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		if !slices.Contains(known, columns[name]) {
			return message.Errorf("column %s can be a number, date, category or ignore, not %s",
				message.Quote(name), message.Quote(string(columns[name])))
		}
	}
	return nil
}

// With returns the spec with one setting changed.
func (s Spec) With(setting string, value any) Spec {
	settings := fit.Settings{}
	maps.Copy(settings, s.Settings)
	settings[setting] = value
	s.Settings = settings
	return s
}

// OnAllRows returns the spec with no row held out.
func (s Spec) OnAllRows() Spec {
	if s.SplitColumn != "" {
		columns := map[string]table.Type{}
		maps.Copy(columns, s.Columns)
		columns[s.SplitColumn] = Ignore
		s.Columns = columns
	}
	s.SplitColumn = ""
	s.Holdout = new(0.0)
	s.Folds, s.Fold = 0, 0
	return s
}

// IsAutomatic reports whether the spec leaves the validation to the lab. A small table is then cross-validated.
func (s Spec) IsAutomatic() bool { return s.Holdout == nil && s.SplitColumn == "" && s.Folds == 0 }

// AsValidated returns the spec that holds out exactly the rows that a finished run of it kept from its model.
// v is that run's validation, or nil if it has none because the first release made it, which split by rows alone.
func (s Spec) AsValidated(v *Validation) Spec {
	if v == nil {
		v = &Validation{Kind: validate.ByRows, Folds: 1}
		s.Group, s.Time = NoColumn, NoColumn
	}
	if v.CrossValidated || v.Folds == 0 && s.SplitColumn == "" {
		s.SplitBy = ""
		return s.OnAllRows()
	}
	if s.IsAutomatic() {
		s.Holdout = new(DefaultHoldout)
	}
	if s.SplitColumn == "" {
		s.SplitBy = v.Kind
	}
	switch v.Kind {
	case validate.ByGroups:
		s.Group = v.Column
	case validate.ByTime:
		s.Time = cmp.Or(v.Column, NoColumn)
	}
	return s
}

// AsPublished returns the spec of a method as a textbook has it: the rows are independent, and the target has no link or limits.
func (s Spec) AsPublished() Spec {
	s.Group, s.Time = NoColumn, NoColumn
	s.Link = fit.Identity
	return s
}

// Label names the recipe, with the settings that are not its defaults.
func (s Spec) Label() string {
	recipe, err := recipes.Find(s.Model)
	if err != nil {
		return s.Model
	}
	words := []string{s.Model}
	for _, setting := range recipe.Settings {
		value, given := s.Settings[setting.Name]
		if given && fmt.Sprint(value) != fmt.Sprint(setting.Default) {
			words = append(words, fmt.Sprint(setting.Name, "=", value))
		}
	}
	return strings.Join(words, " ")
}

// Split is equal for two runs of one table, with the same [Validation], if they hold out the same rows.
func (s Spec) Split() string {
	switch {
	case s.SplitColumn != "":
		return "column " + s.SplitColumn
	case s.IsAutomatic():
		return fmt.Sprintf("seed %d, validated automatically", s.Seed)
	case s.Folds > 0:
		return fmt.Sprintf("seed %d, fold %d of %d", s.Seed, s.Fold+1, s.Folds)
	}
	percent := float32(100 * s.HeldOut()) // The lower precision writes 7, where float64 has 7.000000000000001.
	return fmt.Sprintf("seed %d, %v%% held out", s.Seed, percent)
}

// HeldOut is the share of the rows that the spec asks to hold out, and 0 if it asks for none or for another split.
func (s Spec) HeldOut() float64 {
	if s.Holdout == nil {
		return 0
	}
	return *s.Holdout
}
