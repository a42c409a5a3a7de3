package datacheck

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/experiments/views/profile"
	"basislab/internal/lab"
	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/importer"
	"basislab/models/table"
)

// The fields for a column's type and for a recipe's setting are named by these, and then by the column or the setting.
const (
	TypePrefix    = "type:"
	settingPrefix = "setting:"
)

const (
	defaultHoldoutPercent = 100 * experiments.DefaultHoldout
	maxHoldoutPercent     = 90
)

func typeField(c profile.ColumnProfile) string { return TypePrefix + c.Name }
func settingField(s fit.Setting) string        { return settingPrefix + s.Name }

// Form is the data check, with what was typed into it so far.
type Form struct {
	lab.Dataset
	typed  url.Values
	target profile.ColumnProfile
	recipe *fit.Recipe
	// split is the chosen split column, or empty for a random holdout.
	split string
}

func NewForm(d lab.Dataset, typed url.Values) Form {
	f := Form{Dataset: d, typed: typed, recipe: recipes.All[0]}
	f.target = f.findTarget()
	for _, name := range f.splitColumns() {
		if typed.Get("split") == name || !typed.Has("split") {
			f.split = name
		}
	}
	if recipe, err := recipes.Find(typed.Get("model")); err == nil {
		f.recipe = recipe
	}
	return f
}

// FieldsOf returns the fields that make the form ask for a spec.
func FieldsOf(spec experiments.Spec) url.Values {
	fields := url.Values{}
	fields.Set("target", spec.Target)
	if spec.Model == importer.Imported { // it was never fitted here, so its model and its split are no choices of the user's
		return fields
	}
	fields.Set("model", spec.Model)
	fields.Set("split", spec.SplitColumn)
	fields.Set("seed", strconv.FormatUint(spec.Seed, 10))
	if spec.Holdout != nil {
		fields.Set("holdout", percentText(100**spec.Holdout))
	}
	for name, value := range spec.Settings {
		fields.Set(settingPrefix+name, fmt.Sprint(value))
	}
	return fields
}

// percentText leaves out the rounding error in a product such as 100 × 0.07.
func percentText(percent float64) string { return strconv.FormatFloat(percent, 'g', 12, 64) }

// targetsWanted lists the target in the form's menu, and then those that earlier readings of the file had.
func (f Form) targetsWanted() []string {
	return slices.Concat(f.typed["target"], f.typed["earlier_target"])
}

// findTarget returns the first wanted target that the table has, or else its last column that a model can predict.
func (f Form) findTarget() profile.ColumnProfile {
	columns := f.Profile.Columns
	for _, name := range f.targetsWanted() {
		if at := slices.IndexFunc(columns, func(c profile.ColumnProfile) bool { return c.Name == name }); at >= 0 {
			return columns[at]
		}
	}
	for _, c := range slices.Backward(columns) {
		if c.Ignored == "" && c.Type != table.Date {
			return c
		}
	}
	return columns[len(columns)-1]
}

// splitColumns lists the columns that mark both training and test rows.
func (f Form) splitColumns() (names []string) {
	for _, c := range f.Profile.Columns {
		if c.Split && len(c.Bins) == 2 {
			names = append(names, c.Name)
		}
	}
	return names
}

// hiddenFields returns the choices for which the form has no control under the present reading, model or split.
// It carries them along, so that they hold again when the user changes back.
func (f Form) hiddenFields() url.Values {
	hidden := url.Values{}
	for field := range f.typed {
		isChoice := strings.HasPrefix(field, settingPrefix) || strings.HasPrefix(field, TypePrefix)
		if isChoice && f.typed.Get(field) != "" {
			hidden[field] = f.typed[field]
		}
	}
	for _, s := range f.recipe.Settings {
		delete(hidden, settingField(s))
	}
	for _, c := range f.Profile.Columns {
		delete(hidden, typeField(c))
	}
	if f.split != "" {
		hidden["holdout"] = f.typed["holdout"]
	}
	if f.splitColumns() == nil {
		hidden["split"] = f.typed["split"]
	}
	for _, name := range f.targetsWanted() {
		present := slices.ContainsFunc(f.Profile.Columns, func(c profile.ColumnProfile) bool { return c.Name == name })
		if !present && !slices.Contains(hidden["earlier_target"], name) {
			hidden.Add("earlier_target", name)
		}
	}
	return hidden
}

func (f Form) path() string { return "/datasets/" + f.ID }

// value returns what was typed into a field, or its default.
func (f Form) value(field string, otherwise any) string {
	return cmp.Or(strings.TrimSpace(f.typed.Get(field)), fmt.Sprint(otherwise))
}

func (f Form) holdoutPercent() (float64, error) {
	percent, err := strconv.ParseFloat(f.value("holdout", defaultHoldoutPercent), 64)
	if err != nil || !(percent >= 0 && percent <= maxHoldoutPercent) {
		return 0, message.Errorf("the rows held out must be a percentage from 0 to %d", maxHoldoutPercent)
	}
	return percent, nil
}

// describe says, beside the Fit button, what that will do.
func (f Form) describe() string {
	task := "as a number"
	if f.target.Type == table.Category {
		task = "as a class"
	}
	percent, err := f.holdoutPercent()
	switch {
	case f.split != "":
		return task + ", testing on the rows that " + message.Quote(f.split) + " marks"
	case err != nil:
		return task + ", but " + err.Error()
	case percent == 0:
		return task + ", with no row held out"
	case f.Rows < experiments.LeastRowsToSplit:
		return task + ", with too few rows to hold any out"
	}
	return task + ", testing on " + percentText(percent) + "% of the rows"
}

func (f Form) Spec() (spec experiments.Spec, err error) {
	spec = experiments.Spec{Target: f.typed.Get("target"), Model: f.typed.Get("model"), SplitColumn: f.split}
	spec.Columns = f.Types
	spec.Settings = fit.Settings{}
	for _, s := range f.recipe.Settings {
		spec.Settings[s.Name] = f.typed.Get(settingField(s))
	}
	if spec.Seed, err = strconv.ParseUint(f.value("seed", 0), 10, 64); err != nil {
		return spec, message.Errorf("the seed must be a whole number, 0 or more")
	}
	if f.split != "" {
		return spec, nil
	}
	percent, err := f.holdoutPercent()
	spec.Holdout = new(percent / 100)
	return spec, err
}
