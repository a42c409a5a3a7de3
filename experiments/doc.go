// Package experiments is the one path from a table and a spec to a scored model, for the command line and the workers
// alike. [Run] fits a model, [Evaluate] scores a given one, and a [Job] is either.
//
// A run goes through these files in order:
//
//   - spec.go says what to fit, and checks it.
//   - problem.go reads the table's columns as inputs and a target.
//   - split.go finds groups and time with package structure, and chooses the test rows with package validate.
//   - run.go takes the remaining steps, and makes a [Result].
//   - trials.go fits the model, and the others that cross-validate it. validation.go says what they were tested on.
//   - metrics.go scores them beside the mean and the line, and states the finding.
//     target.go and classes.go have all that differs there between numbers and classes.
//   - detail.go keeps what the plots need, with an audit from package inspect. digest.go is the part of that which holds no rows.
//
// A model that exists already takes another way in. attach.go and assign.go match an imported network to a table's
// columns, convert.go changes a model's form, and evaluate.go scores it. recheck.go brings a stored result up to date.
// block.go audits or converts a captured block, which is no model.
//
// comparison.go and study.go plan many runs, as lists of specs.
package experiments
