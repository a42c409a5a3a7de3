// Package equivalence computes the numbers and the sentences of the Equivalence tab, from a stored audit.
//
//	audit.go      the audit as a whole, and one layer's units
//	filter.go     which units a reader asks for, and in which order
//	card.go       one unit's profile, centre and nearest rows
//	head.go       a softmax's classes
//	sentences.go  the findings in words
package equivalence
