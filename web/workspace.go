package web

import (
	"basislab/internal/lab"
	"basislab/web/site"
	"basislab/web/workspace"
)

// needWorkspace starts a workspace when there is first something to keep.
func (s *server) needWorkspace(r *request) error {
	if r.workspace != "" {
		return nil
	}
	return s.enter(r, "")
}

func (s *server) mayUpload(r *request) bool { return r.workspace != "" || s.lab.IsOpen() }

func (s *server) home(r *request) error {
	examples, err := site.Examples()
	if err != nil {
		return err
	}
	return r.render(site.Home(s.mayUpload(r), examples))
}

func (s *server) workspace(r *request) (err error) {
	const perPage = 30
	ctx := r.Context()
	page := func(list string) lab.Page { return lab.Page{After: r.FormValue(list), Limit: perPage} }
	v := workspace.Contents{ID: r.workspace}
	if v.Runs, err = s.lab.Runs(ctx, v.ID, page("runs")); err != nil {
		return err
	}
	if v.Datasets, err = s.lab.Datasets(ctx, v.ID, page("datasets")); err != nil {
		return err
	}
	if v.Studies, err = s.lab.Studies(ctx, v.ID, page("studies")); err != nil {
		return err
	}
	if v.Keys, err = s.lab.Keys(ctx, v.ID, s.key(r)); err != nil {
		return err
	}
	if v.Losses, err = s.lab.Losses(ctx, v.ID, v.ItemIDs()); err != nil {
		return err
	}
	if v.ID != "" {
		s.setKey(r, s.key(r)) // a workspace in use never expires
	}
	return r.render(workspace.Page(v))
}

func (s *server) deleteWorkspace(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteWorkspace(r.Context(), r.workspace))
}

func (s *server) renameRun(r *request) error {
	_, err := s.lab.RenameRun(r.Context(), r.workspace, r.id(), r.FormValue("name"))
	return r.redirect("/workspace", err)
}

func (s *server) renameDataset(r *request) error {
	_, err := s.lab.ChangeDataset(r.Context(), r.workspace, r.id(), lab.DatasetChange{Name: new(r.FormValue("name"))})
	return r.redirect("/workspace", err)
}

func (s *server) deleteRun(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteRun(r.Context(), r.workspace, r.id()))
}

func (s *server) deleteDataset(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteDataset(r.Context(), r.workspace, r.id()))
}
