package datacheck

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/internal/lab"
	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/importer"
	"basislab/models/table"
)

const maxHoldoutPercent = 90

// Spec returns the fit that the form asks for.
func (f Form) Spec() (experiments.Spec, error) {
	if f.asksForTask() {
		return experiments.Spec{}, message.Errorf("say first whether %s holds classes or amounts", message.Quote(f.target.Name))
	}
	seed, err := strconv.ParseUint(f.value("seed", 0), 10, 64)
	if err != nil {
		return experiments.Spec{}, message.Errorf("the seed must be a whole number, 0 or more")
	}
	spec := f.SpecToPlan()
	spec.Target = f.typed.Get("target") // The menu's stand-in for a column that has gone must not be fitted unseen.
	spec.Model = f.typed.Get("model")
	spec.Seed = seed
	spec.Settings = fit.Settings{}
	for _, setting := range f.recipe.Settings {
		spec.Settings[setting.Name] = f.typed.Get(settingField(setting))
	}
	if f.split == "" && !f.isAutomatic() {
		percent, err := f.holdoutPercent()
		if err != nil {
			return experiments.Spec{}, err
		}
		spec.Holdout = new(percent / 100)
	}
	return spec, nil
}

// SpecToPlan returns the choices that decide what the lab finds in the table. The others can change, or be half typed,
// without a new search.
func (f Form) SpecToPlan() experiments.Spec {
	spec := experiments.Spec{
		Target:      f.target.Name,
		SplitColumn: f.split,
		Group:       f.typed.Get("group"),
		Time:        f.typed.Get("time"),
		Columns:     f.Types,
	}
	if f.split == "" {
		spec.SplitBy = validate.Kind(f.typed.Get("split_by"))
	}
	if f.target.Type != table.Category {
		spec.Link = fit.LinkChoice(f.typed.Get("link"))
	}
	return spec
}

// isAutomatic reports whether the lab decides how many rows are held out.
func (f Form) isAutomatic() bool { return f.split == "" && f.value("holdout", "") == "" }

// FieldsOf returns the fields that make the form ask for a run's spec.
func FieldsOf(run lab.Run) url.Values {
	spec := run.Spec
	fields := url.Values{}
	fields.Set("target", spec.Target)
	if spec.Model == importer.Imported {
		// It was never fitted here, so its model and its split are no choices of the user's.
		return fields
	}
	fields.Set("model", spec.Model)
	fields.Set("split", spec.SplitColumn)
	fields.Set("seed", strconv.FormatUint(spec.Seed, 10))
	fields.Set("group", spec.Group)
	fields.Set("time", spec.Time)
	fields.Set("split_by", string(spec.SplitBy))
	fields.Set("link", string(spec.Link))
	// The conversion of a cross-validated model holds no row out, which was no choice of the user's either.
	convertedOnAllRows := run.Conversion != nil && spec.HeldOut() == 0
	if spec.Holdout != nil && !convertedOnAllRows {
		share := *spec.Holdout
		fields.Set("holdout", percentText(100*share))
	}
	for name, value := range spec.Settings {
		fields.Set(settingPrefix+name, fmt.Sprint(value))
	}
	return fields
}

// ChangeOf returns the reading and the column types that a form's fields ask for. Each request carries all the user's
// choices and nothing that the server inferred, so the result does not depend on which earlier requests arrived, or
// which answers the form has seen.
func ChangeOf(fields url.Values) (lab.DatasetChange, error) {
	reading, err := table.ParseOptions(fields)
	if err != nil {
		return lab.DatasetChange{}, err
	}
	types := map[string]table.Type{}
	for field := range fields {
		if column, found := strings.CutPrefix(field, typePrefix); found {
			types[column] = table.Type(fields.Get(field))
		}
	}
	return lab.DatasetChange{Reading: &reading, Types: types, SkipAbsent: true}, nil
}

func (f Form) holdoutPercent() (float64, error) {
	percent, err := strconv.ParseFloat(f.value("holdout", ""), 64)
	inRange := percent >= 0 && percent <= maxHoldoutPercent // NaN fails both comparisons.
	if err != nil || !inRange {
		return 0, message.Errorf("the rows held out must be a percentage from 0 to %d", maxHoldoutPercent)
	}
	return percent, nil
}

// percentText leaves out the rounding error in a product such as 100 × 0.07.
func percentText(percent float64) string {
	const digits = 12
	return strconv.FormatFloat(percent, 'g', digits, 64)
}
