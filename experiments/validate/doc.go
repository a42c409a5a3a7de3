// Package validate holds what makes a score a claim about data that a model has not seen.
//
//   - scheme.go says what is held out together: single rows, groups, or stretches of time.
//   - split.go sorts rows into training and test rows: by a holdout, by folds, or by a column of the table.
//   - trial.go fits a model to each split, and predicts its test rows.
//   - baseline.go fits the lines beside which every other model is scored.
//   - uncertainty.go gives an error its confidence interval.
//   - finding.go decides whether the rows show nothing, a line or a curve.
//   - paired.go tests whether one method's lead over another is beyond noise, for comparisons, races and the papers'
//     claims alike.
//
// A new kind of split is a method of [Rows] that returns a [Split]. What it goes by becomes a field of Rows, and
// chooseSplit in package experiments picks it from a spec.
package validate
