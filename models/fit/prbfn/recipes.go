// Package prbfn is Cohen and Intrator's network of projection and radial basis functions.
//
// It splits the input space into regions, and gives each a sigmoid or a
// Gaussian (grow.go, candidates.go). Then it prunes units and weights that the
// rows do not need (prune.go), and trains what is left (builder.go). The
// statistical criteria are in criteria.go. The authors give some steps
// separately for a regression and for classes: those are in regression.go and
// classification.go.
package prbfn

import (
	"slices"

	"basislab/models/fit"
	"basislab/models/unit"
)

// The choices of the pruning setting.
const (
	pruneByDefault   = "auto"
	pruneByRatioTest = "lrt"
	pruneByBIC       = "bic"
	pruneNothing     = "none"
)

// The choices of the typing setting.
const (
	byEvidence   = "evidence"
	byLikelihood = "likelihood"
)

var (
	unitsSetting = fit.Setting{
		Name: "units", Default: 0, Max: 200,
		Help: "The most units to grow. 0 allows 20, fewer if a regression's rows are few, and more for many classes.",
	}
	goalSetting = fit.Setting{
		Name: "goal", Default: 0.0, Max: 1,
		Help: "Growth ends at this training error: MSE over variance, or log loss.",
	}
	pruningSetting = fit.Setting{
		Name: "pruning", Default: pruneByDefault, Choices: []string{pruneByDefault, pruneByRatioTest, pruneByBIC, pruneNothing},
		Help: "What judges the removal of a unit or a weight: the likelihood-ratio test, or BIC. " +
			"auto is the first for a regression, and none for classes.",
	}
	placingSetting = fit.Setting{
		Name: "placing", Default: "regions", Choices: []string{"regions", "random"},
		Help: "Whether a new unit starts where its region suggests, or on any row.",
	}
	typingSetting = fit.Setting{
		Name: "typing", Default: byEvidence, Choices: []string{byEvidence, byLikelihood},
		Help: "What chooses a regression unit's type.",
	}
	sizingSetting = fit.Setting{
		Name: "sizing", Default: "bic", Choices: []string{"bic", "pruning"},
		Help: "Whether BIC picks among the sizes met while growing, or pruning alone sets the size.",
	}
	radiiSetting = fit.Setting{
		Name: "radii", Default: "each", Choices: []string{"each", "one"},
		Help: "Whether a Gaussian has a radius along each input, or is round.",
	}
)

// The recipes.
var (
	// ByLikelihood is the first version of the method.
	ByLikelihood = variant{kinds: []unit.Kind{unit.Sigmoid, unit.RoundGaussian}}.recipe(
		"prbfn", "Cohen and Intrator's network: a unit for each region, its type chosen by likelihood.")
	// ByEvidence is the Bayesian version, and the next two are that with one kind of unit.
	ByEvidence = variant{bayesian: true, kinds: []unit.Kind{unit.Sigmoid, unit.Gaussian}}.recipe(
		"prbfn2", "The same, with types chosen by evidence, the size by BIC, and a radius along each input.",
		typingSetting, sizingSetting, radiiSetting)
	GaussiansAlone = variant{bayesian: true, kinds: []unit.Kind{unit.Gaussian}}.recipe(
		"prbfn-rbf", "prbfn2 with Gaussians alone.", radiiSetting)
	SigmoidsAlone = variant{bayesian: true, kinds: []unit.Kind{unit.Sigmoid}}.recipe(
		"prbfn-mlp", "prbfn2 with sigmoids alone.")
)

// variant is what sets one of the recipes apart.
type variant struct {
	// bayesian chooses types by evidence, and the size by BIC.
	bayesian bool
	// kinds are those from which each unit is chosen.
	kinds []unit.Kind
}

func (v variant) recipe(name, summary string, more ...fit.Setting) *fit.Recipe {
	common := []fit.Setting{unitsSetting, fit.Starts, goalSetting, pruningSetting, placingSetting}
	return &fit.Recipe{
		Name:     name,
		Summary:  summary,
		Settings: slices.Concat(common, more),
		Limit:    func(job *fit.Job) error { return newBuilder(job, v).checkSize() },
		Train:    func(job *fit.Job) (*fit.Outcome, error) { return newBuilder(job, v).build() },
	}
}
