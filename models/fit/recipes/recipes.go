// Package recipes is the registry of the ways to fit a model. It feeds the
// form, the API, the command line and the contract test.
package recipes

import (
	"basislab/internal/message"
	"basislab/models/fit"
)

// All lists every recipe. The first is the default.
var All = fit.Recipes

// Baseline is the linear model, beside which every fit is scored.
var Baseline = fit.Yardstick

// MLPStarts lists the ways to start an MLP, which a study compares.
func MLPStarts() []string { return fit.MLPStarts() }

// Find returns the recipe of a name, or the default for an empty one.
func Find(name string) (*fit.Recipe, error) {
	var names []string
	for _, recipe := range All {
		if recipe.Name == name || name == "" {
			return recipe, nil
		}
		names = append(names, recipe.Name)
	}
	return nil, message.Errorf("there is no model %s; the models are %s", message.Quote(name), message.QuoteList(names))
}
