// Package privacy measures whether a model's numbers give back rows of its
// table, and rounds the ranges that a model states so that they quote no cell.
//
// A model states points: the centres of its radial units and of its interval's
// balls, and the directions of its ridge units. A point exposes a row when
//
//	|point − row| < tolerance · |row − the nearest different row|
//
// in standardised features. The measure looks only at the finished model, so it
// serves every recipe, import and conversion alike.
//
//	privacy.go  the exposures of a model, and the clearing of an interval's balls
//	probes.go   the points that a model states, and the tolerance of each
//	search.go   the search for the rows nearest to them
//	clear.go    how a centre moves off a row
//	noise.go    noise that only the rows can repeat
//	ranges.go   ranges that quote no single row
package privacy
