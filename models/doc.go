// Package models holds networks with one hidden layer, and the models that
// apply one of them, or several in turn, to a user's rows.
//
// A row goes from a table's cells to raw values, to features, through the
// [Network] of each [Layer] to scores, and to a prediction in the target's units.
//
//	model.go       Model, which ties those steps together
//	variable.go    a column as a model knows it, and its scaling
//	likelihoods.go which likelihood a target gets
//	input.go       raw values to features
//	image.go       the inputs that are the pixels of a picture
//	layer.go       Layer: a network with its normalisation and its skip connection
//	sphere.go      features onto the unit sphere, for the models that need it
//	network.go     Network: its units, and ways to select and combine them
//	params.go      its parameters as one vector
//	pass.go        its values and derivatives
//	predict.go     predictions for a table, with a note on each doubtful row
//	interval.go    prediction intervals
//	relevance.go   how much each input and each unit matters
//	file.go        the model file
//	validate.go    the checks on a file that is read
//
// The kinds of unit are in models/unit, and the ways to fit a model are in models/fit.
//
// Matrices have a column per table row: features are inputs × rows, unit
// values are units × rows, and outputs are outputs × rows.
package models
