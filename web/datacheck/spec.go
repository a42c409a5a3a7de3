package datacheck

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/internal/lab"
	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/importer"
	"basislab/models/table"
)

const (
	defaultHoldoutPercent = 100 * experiments.DefaultHoldout
	maxHoldoutPercent     = 90
)

// Spec returns the fit that the form asks for.
func (f Form) Spec() (experiments.Spec, error) {
	seed, err := strconv.ParseUint(f.value("seed", 0), 10, 64)
	if err != nil {
		return experiments.Spec{}, message.Errorf("the seed must be a whole number, 0 or more")
	}
	spec := experiments.Spec{
		Target:      f.typed.Get("target"),
		Model:       f.typed.Get("model"),
		SplitColumn: f.split,
		Columns:     f.Types,
		Settings:    fit.Settings{},
		Seed:        seed,
	}
	for _, setting := range f.recipe.Settings {
		spec.Settings[setting.Name] = f.typed.Get(settingField(setting))
	}
	if f.split == "" {
		percent, err := f.holdoutPercent()
		if err != nil {
			return experiments.Spec{}, err
		}
		spec.Holdout = new(percent / 100)
	}
	return spec, nil
}

// FieldsOf returns the fields that make the form ask for a spec.
func FieldsOf(spec experiments.Spec) url.Values {
	fields := url.Values{}
	fields.Set("target", spec.Target)
	if spec.Model == importer.Imported {
		// It was never fitted here, so its model and its split are no choices of the user's.
		return fields
	}
	fields.Set("model", spec.Model)
	fields.Set("split", spec.SplitColumn)
	fields.Set("seed", strconv.FormatUint(spec.Seed, 10))
	if spec.Holdout != nil {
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
	percent, err := strconv.ParseFloat(f.value("holdout", defaultHoldoutPercent), 64)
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
