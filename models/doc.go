// Package models holds networks with one hidden layer, and the models that
// apply them to a user's rows.
//
// Matrices have a column per table row: features are inputs × rows, unit
// values are units × rows, and outputs are outputs × rows.
package models
