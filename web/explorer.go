package web

import (
	"basislab/experiments/explorer"
	"basislab/web/site"
)

func (s *server) explore(r *request) error {
	state, err := explorer.ParseState(r.URL.Query())
	if err != nil {
		return err
	}
	return r.render(site.Explorer(state))
}
