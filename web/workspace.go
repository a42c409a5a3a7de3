package web

import (
	"basislab/internal/lab"
	"basislab/web/workspace"
)

// itemsPerPage is the length of each list on the workspace's page.
const itemsPerPage = 30

func (s *server) showWorkspace(r *request) error {
	contents, err := s.workspaceContents(r)
	if err != nil {
		return err
	}
	if r.workspace != "" {
		s.setKey(r, s.key(r)) // The cookie is renewed, so that a workspace in use never expires.
	}
	return r.render(workspace.Page(contents))
}

func (s *server) workspaceContents(r *request) (c workspace.Contents, err error) {
	ctx := r.Context()
	c.ID = r.workspace
	if c.Runs, err = s.lab.Runs(ctx, c.ID, r.pageOf("runs")); err != nil {
		return c, err
	}
	if c.Datasets, err = s.lab.Datasets(ctx, c.ID, r.pageOf("datasets")); err != nil {
		return c, err
	}
	if c.Studies, err = s.lab.Studies(ctx, c.ID, r.pageOf("studies")); err != nil {
		return c, err
	}
	if c.Keys, err = s.lab.Keys(ctx, c.ID, s.key(r)); err != nil {
		return c, err
	}
	c.Losses, err = s.lab.Losses(ctx, c.ID, c.ItemIDs())
	return c, err
}

// pageOf returns the page of a list that the query string asks for.
func (r *request) pageOf(list string) lab.Page {
	return lab.Page{After: r.FormValue(list), Limit: itemsPerPage}
}

func (s *server) deleteWorkspace(r *request) error {
	if err := s.lab.DeleteWorkspace(r.Context(), r.workspace); err != nil {
		return err
	}
	return r.redirect("/workspace")
}
