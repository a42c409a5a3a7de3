package web

import (
	"net/url"

	"basislab/internal/lab"
	"basislab/internal/transport"
	"basislab/web/sharing"
)

// currentView returns the query string of the page that made the request.
func (r *request) currentView() string {
	page, err := url.Parse(r.Header.Get("HX-Current-URL"))
	if err != nil {
		return ""
	}
	return page.Query().Encode()
}

func (s *server) newShareDialog(r *request, runID string) (d sharing.Dialog, err error) {
	d = sharing.Dialog{RunID: runID, View: r.currentView()}
	if d.Result, err = s.lab.Result(r.Context(), r.workspace, runID); err != nil {
		return d, err
	}
	if d.Links, err = s.lab.Shares(r.Context(), r.workspace, runID); err != nil {
		return d, err
	}
	origin, err := url.Parse(lab.Origin(r.Context()))
	if err != nil {
		return d, err
	}
	d.Loopback = transport.IsLoopback(origin.Hostname())
	return d, nil
}

func (s *server) shares(r *request) error {
	d, err := s.newShareDialog(r, r.id())
	if err != nil {
		return err
	}
	return r.render(sharing.Content(d))
}

func (s *server) showShareLinks(r *request, runID string) error {
	d, err := s.newShareDialog(r, runID)
	if err != nil {
		return err
	}
	return r.render(sharing.Links(d))
}

func (s *server) addShare(r *request) error {
	includeData := r.FormValue("include_data") != ""
	if _, err := s.lab.AddShare(r.Context(), r.workspace, r.id(), includeData, r.currentView()); err != nil {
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
