// Package recipes is the registry of the ways to fit a model. It feeds the
// form, the API, the command line and the contract test.
package recipes

import (
	"basislab/internal/message"
	"basislab/models/fit"
	"basislab/models/fit/baseline"
	"basislab/models/fit/hybrid"
	"basislab/models/fit/prbfn"
	"basislab/models/fit/radial"
	"basislab/models/fit/ridge"
)

// All lists every recipe, in the order in which users see them. The first is the default.
var All = []*fit.Recipe{
	hybrid.Recipe,

	prbfn.ByLikelihood,
	prbfn.ByEvidence,
	prbfn.GaussiansAlone,
	prbfn.SigmoidsAlone,
	radial.TwoStage,

	ridge.Memo,
	ridge.MLP,
	ridge.ConstrainedMLP,
	ridge.ProjectionPursuit,
	ridge.Fourier,
	ridge.Exponential,
	ridge.SquareMLP,
	ridge.HigherOrder,
	ridge.Additive,

	radial.RBF,
	radial.Spline,
	radial.Parzen,
	radial.GRBF,
	radial.HyperBF,
	radial.Multiscale,
	radial.KMeans,
	radial.Mixture,
	radial.OrthogonalLeastSquares,
	radial.Tree,

	baseline.Linear,
	radial.NearestNeighbours,
	radial.GaussianProcess,
}

// Baseline is the linear model, beside which every fit is scored.
var Baseline = baseline.Linear

// MLPStarts lists the ways to start an MLP, which a study compares.
func MLPStarts() []string { return ridge.InitSetting.Choices }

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
