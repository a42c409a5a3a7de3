// Package inspect audits a model on a table, or a captured block on its rows, and keeps what the pages show of that.
// It puts the findings of package audit in the user's terms: scores, labels and pictures.
//
//	inspect.go   the audit of a model and of a block
//	task.go      how a model's answers are scored
//	examples.go  the rows that lie nearest to the centres
//	image.go     how the pixels of an image are found among a table's columns
//	picture.go   rows and centres as pictures
package inspect
