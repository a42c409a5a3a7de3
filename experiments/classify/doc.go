// Package classify judges a classifier by its probabilities. These have a row for each class and a column for each row
// of the table, and y holds the index of each row's actual class.
//
//   - confusion.go: the scores that follow from a confusion matrix
//   - auc.go: the area under the ROC curve
//   - thresholds.go: the errors at each of some fixed thresholds
//   - calibration.go: whether the probabilities come true, and the uncertainty of a share
package classify
