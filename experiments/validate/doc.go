// Package validate holds what makes a score a claim about data that a model has not seen.
//
//   - split.go sorts rows into training and test rows: by a random holdout, by folds, or by a column of the table.
//   - baseline.go fits the simple model beside which every other is scored.
//   - paired.go tests whether one method's lead over another is beyond noise, for comparisons, races and the papers'
//     claims alike.
//
// A new kind of split is a method of [Rows] that returns a [Split]. What it goes by becomes a field of Rows, and
// chooseSplit in package experiments picks it from a spec.
package validate
