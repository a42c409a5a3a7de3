package site

import (
	"regexp"
	"slices"

	"basislab/experiments/explorer"
)

// controlNamed returns one of the explorer's controls. It panics for a name that is none, which is a mistake in a template.
func controlNamed(name string) explorer.Control {
	at := slices.IndexFunc(explorer.Controls, func(c explorer.Control) bool { return c.Name == name })
	return explorer.Controls[at]
}

func defaultExplorerState() explorer.State {
	state, _ := explorer.ParseState(nil) // With nothing to parse, it cannot fail.
	return state
}

// prosePiece is a part of a paragraph of the explorer. One of its fields is set.
type prosePiece struct {
	// tex is a formula, written $…$.
	tex string
	// fact is the name of a number that the script fills in, written {name}.
	fact string
	text string
}

// prosePattern has a group for each field of a prosePiece.
var prosePattern = regexp.MustCompile(`\$([^$]+)\$|\{([a-z-]+)\}|([^${]+)`)

func splitProse(paragraph string) []prosePiece {
	var pieces []prosePiece
	for _, groups := range prosePattern.FindAllStringSubmatch(paragraph, -1) {
		pieces = append(pieces, prosePiece{tex: groups[1], fact: groups[2], text: groups[3]})
	}
	return pieces
}
