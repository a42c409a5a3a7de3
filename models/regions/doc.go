// Package regions splits the input space as Cohen and Intrator do. A fit places
// new units by these splits, and a result's page draws them.
//
//	tree.go     a tree of splits between anchors, for a numeric target
//	split.go    one proposed split, and the one between anchors
//	classes.go  a split across the Fisher direction, for classes
//
// A region's anchors are its rows with the largest and the smallest target, and
// every row joins the nearer one.
package regions
