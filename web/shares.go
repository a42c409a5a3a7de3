package web

import (
	"net/url"

	"basislab/internal/lab"
	"basislab/internal/transport"
	"basislab/web/sharing"
)

func (s *server) showShareDialog(r *request) error {
	dialog, err := s.shareDialog(r, r.id())
	if err != nil {
		return err
	}
	return r.render(sharing.Content(dialog))
}

func (s *server) addShare(r *request) error {
	_, err := s.lab.AddShare(r.Context(), r.workspace, r.id(), r.isTicked("include_data"), r.currentView())
	if err != nil {
		return err
	}
	return s.showShareLinks(r, r.id())
}

func (s *server) revokeShare(r *request) error {
	runID, err := s.lab.RevokeShare(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return s.showShareLinks(r, runID)
}

func (s *server) copyShare(r *request) error {
	// The link is opened first, so that a dead one starts no workspace.
	if _, err := s.lab.Shared(r.Context(), r.id()); err != nil {
		return err
	}
	if err := s.needWorkspace(r); err != nil {
		return err
	}
	run, err := s.lab.CopyShare(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return r.redirect("/runs/" + run.ID)
}

func (s *server) showShareLinks(r *request, runID string) error {
	dialog, err := s.shareDialog(r, runID)
	if err != nil {
		return err
	}
	return r.render(sharing.Links(dialog))
}

func (s *server) shareDialog(r *request, runID string) (sharing.Dialog, error) {
	result, err := s.lab.Result(r.Context(), r.workspace, runID)
	if err != nil {
		return sharing.Dialog{}, err
	}
	links, err := s.lab.Shares(r.Context(), r.workspace, runID)
	if err != nil {
		return sharing.Dialog{}, err
	}
	origin, err := url.Parse(lab.Origin(r.Context()))
	if err != nil {
		return sharing.Dialog{}, err
	}
	return sharing.Dialog{
		RunID:    runID,
		Result:   result,
		Links:    links,
		View:     r.currentView(),
		Loopback: transport.IsLoopback(origin.Hostname()),
	}, nil
}

// currentView returns the query string of the page that made the request.
func (r *request) currentView() string {
	page, err := url.Parse(r.Header.Get("HX-Current-URL"))
	if err != nil {
		return ""
	}
	return page.Query().Encode()
}
