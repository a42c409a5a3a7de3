// Package structure finds how a table's rows depend on one another, so that they are not taken for independent ones.
//
//   - names.go knows what people call a column of subjects, or of time.
//   - partition.go sorts rows into blocks of equal values.
//   - groups.go finds subjects, repeated measurements, and blocks over which some inputs are constant.
//   - time.go finds a column of time, or drift along the rows' order.
//   - decide.go weighs what was found, and says what the fit allows for and which rows are held out.
//   - describe.go tells the user.
//
// What is found does not depend on the order of the columns, or on the recipe.
package structure
