// Package stack is the teacher of the default fit: a weighted sum of the scores of five families of models
// (Wolpert 1992, Stacked generalization). Its constants are in tuning.go.
//
// The rows are dealt into folds (design.go). Each family is trained once without each fold, and scores the rows of
// that fold. Those scores set the families' weights (weights.go) and the error to expect on new rows. The families are:
//
//   - Small networks that are grown unit by unit (grown.go), for a number.
//     Classes have networks of Gaussian prototypes in their place (wide.go, wide_start.go).
//   - Wide networks of sigmoids, trained by Adam under a lasso and stopped early (wide.go).
//   - Boosted trees (trees.go).
//   - A Gaussian process, which also decides whether the inputs share one scale (process.go).
//     If a handful of rows lie on a clean curve, it takes all the weight.
//   - A line (line.go).
//
// relevance.go says which features the networks use.
package stack
