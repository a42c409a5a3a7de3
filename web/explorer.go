package web

import (
	"regexp"

	"basislab/experiments/explorer"
)

func (s *server) explore(r *request) error {
	state, err := explorer.ParseState(r.URL.Query())
	if err != nil {
		return err
	}
	return r.render(explorerPage(state))
}

var prosePiece = regexp.MustCompile(`\$[^$]+\$|\{[a-z-]+\}|[^${]+`)

func splitProse(text string) []string { return prosePiece.FindAllString(text, -1) }
