// Package ridge holds the recipes whose units are ridge functions: functions of
// a projection w·x + θ. (Ridge regression is another thing, and is in package train.)
//
//	mlp.go          the MLP, with its starts, and the constrained MLP
//	projections.go  other functions of a projection: curves, sines and exponentials
//	quadratic.go    sigmoids of the inputs' squares and products
//	additive.go     a curve of each input, added up
//	memo.go         the four networks of the 1992 memo, which it compares as one experiment
//	memo_units.go   their random starts
package ridge
