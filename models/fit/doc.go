// Package fit is what every recipe sees. A [Recipe] is a named way to fit a
// model, and [Recipe.Fit] takes it through the steps that all share:
//
//  1. Check the settings (settings.go).
//  2. Scale the rows into a train.Problem (package features).
//  3. Hand the recipe a [Job], and get an [Outcome] back (job.go). With several starts, average the networks (starts.go).
//     Where rows share errors, do so on rows that are weighted or decorrelated (shared.go, package mixed).
//  4. Size the prediction interval from left-out residuals (package interval).
//  5. Measure whether the model gives back rows, and for the default recipe mend that (clearance.go).
//  6. Give each labelled group its own offset (offsets.go).
//
// Around steps 2 to 5, link.go settles the target's limits (link_limits.go) and its link. The default recipe
// searches for one (link_search.go, link_trial.go), and a fit to a logarithm is made to predict the mean (link_smearing.go).
//
// On the way the recipe tells of its progress (progress.go), and records how it builds its network (replay.go).
//
// The recipes are in the folders below, by family, and package recipes lists them:
//
//	hybrid      the default: a small network of sigmoids and Gaussians that imitates a stack
//	prbfn       Cohen and Intrator's network
//	ridge       units of a projection: the MLP, projection pursuit and their kin
//	radial      units of a distance: RBF networks, splines and the Gaussian process
//	baseline    the linear model
//
// They are made of shared parts:
//
//	train       the problem, priors, the evidence, ridge regression and Optimal Brain Surgeon
//	cluster     k-means, LVQ and neighbours
//	stack       the default's teacher, a weighted sum of several families of models
//	grow        building a network unit by unit
//	boost       gradient boosting of trees
//	kernel      Gaussian process regression, and its marginal likelihood
//	sizesearch  training a network of one kind of unit at several sizes
//
// To add a recipe, declare a [Recipe] in a file of its family, and list it in recipes/recipes.go.
package fit
