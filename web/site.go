package web

import (
	"github.com/danielgtaylor/huma/v2"

	"basislab/experiments/explorer"
	"basislab/web/site"
)

func (s *server) showHome(r *request) error {
	examples, err := site.Examples()
	if err != nil {
		return err
	}
	networks, err := site.Networks()
	if err != nil {
		return err
	}
	return r.render(site.Home(s.mayUpload(r), examples, networks))
}

func showExplorer(r *request) error {
	state, err := explorer.ParseState(r.URL.Query())
	if err != nil {
		return err
	}
	return r.render(site.Explorer(state))
}

func showPlayground(r *request) error { return r.render(site.Playground(r.URL.Query())) }

func showReference(description *huma.OpenAPI) handler {
	return func(r *request) error { return r.render(site.Reference(description)) }
}
