// Package datacheck is the page on which a user checks how a table was read, and then fits it or compares recipes on it.
//
// The page is one form, which is sent and redrawn at each change. [Form] holds its state (form.go), and turns that into
// what the lab is asked to do (spec.go, comparison.go). plan.go says what the lab would make of it. page.templ is the
// page, and the other templates are its sections.
package datacheck

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"basislab/experiments"
	"basislab/experiments/views/profile"
	"basislab/internal/lab"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
	"basislab/models/table"
)

// The fields for a column's type and for a recipe's setting are named by these, and then by the column or the setting.
const (
	typePrefix    = "type:"
	settingPrefix = "setting:"
)

func typeField(column profile.ColumnProfile) string { return typePrefix + column.Name }
func settingField(setting fit.Setting) string       { return settingPrefix + setting.Name }

// Form is the data check, with what was typed into it so far.
type Form struct {
	lab.Dataset
	typed  url.Values
	target profile.ColumnProfile
	recipe *fit.Recipe
	// split is the chosen split column, or empty if the lab chooses the test rows.
	split string

	// plan is nil until the lab has made one. Then either planProblem says why it cannot, or planSource where to ask.
	plan        *experiments.Plan
	planProblem string
	planSource  string
}

// NewForm fills the form from some fields, and gives the others their defaults.
func NewForm(dataset lab.Dataset, typed url.Values) Form {
	f := Form{Dataset: dataset, typed: typed}
	f.target = f.findTarget()
	f.recipe = f.findRecipe()
	f.split = f.findSplit()
	return f
}

func (f Form) path() string { return "/datasets/" + f.ID }

// value returns what was typed into a field, or its default.
func (f Form) value(field string, otherwise any) string {
	return cmp.Or(strings.TrimSpace(f.typed.Get(field)), fmt.Sprint(otherwise))
}

func (f Form) column(name string) (column profile.ColumnProfile, found bool) {
	for _, candidate := range f.Profile.Columns {
		if candidate.Name == name {
			return candidate, true
		}
	}
	return profile.ColumnProfile{}, false
}

// targetsWanted lists the target in the form's menu, and then those that earlier readings of the file had.
func (f Form) targetsWanted() []string {
	return slices.Concat(f.typed["target"], f.typed["earlier_target"])
}

// findTarget returns the first wanted target that the table has, or else its last column that a model can predict.
func (f Form) findTarget() profile.ColumnProfile {
	for _, name := range f.targetsWanted() {
		if column, found := f.column(name); found {
			return column
		}
	}
	columns := f.Profile.Columns
	for _, column := range slices.Backward(columns) {
		if column.Ignored == "" && column.Type != table.Date {
			return column
		}
	}
	return columns[len(columns)-1]
}

// findRecipe returns the chosen recipe, or else the default, which is the first.
func (f Form) findRecipe() *fit.Recipe {
	recipe, err := recipes.Find(f.typed.Get("model"))
	if err != nil {
		return recipes.All[0]
	}
	return recipe
}

// findSplit returns the chosen split column. Until the user has chosen, that is the table's last one.
func (f Form) findSplit() string {
	columns := f.splitColumns()
	if !f.typed.Has("split") && len(columns) > 0 {
		return columns[len(columns)-1]
	}
	chosen := f.typed.Get("split")
	if slices.Contains(columns, chosen) {
		return chosen
	}
	return ""
}

// splitColumns lists the columns that mark both training and test rows.
func (f Form) splitColumns() []string {
	var names []string
	for _, column := range f.Profile.Columns {
		if column.Split && len(column.Bins) == 2 {
			names = append(names, column.Name)
		}
	}
	return names
}

// hiddenFields returns the choices for which the form has no control under the present reading, model or split.
// It carries them along, so that they hold again when the user changes back.
func (f Form) hiddenFields() url.Values {
	hidden := url.Values{}
	for field := range f.typed {
		isChoice := strings.HasPrefix(field, settingPrefix) || strings.HasPrefix(field, typePrefix)
		if isChoice && f.typed.Get(field) != "" {
			hidden[field] = f.typed[field]
		}
	}
	for _, setting := range f.recipe.Settings {
		delete(hidden, settingField(setting))
	}
	for _, column := range f.Profile.Columns {
		delete(hidden, typeField(column))
	}
	if f.split != "" {
		hidden["holdout"] = f.typed["holdout"]
		hidden["split_by"] = f.typed["split_by"]
	}
	if f.predictsClasses() {
		hidden["link"] = f.typed["link"]
	}
	if f.splitColumns() == nil {
		hidden["split"] = f.typed["split"]
	}
	hidden["earlier_target"] = f.absentTargets()
	return hidden
}

// absentTargets lists, once each, the wanted targets that the table lacks under the present reading.
func (f Form) absentTargets() []string {
	var absent []string
	for _, name := range f.targetsWanted() {
		_, found := f.column(name)
		if !found && !slices.Contains(absent, name) {
			absent = append(absent, name)
		}
	}
	return absent
}
