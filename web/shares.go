package web

import (
	"net/url"

	"basislab/internal/lab"
)

// shareDialog is what the owner sees before and after making a link.
type shareDialog struct {
	runID    string
	result   *lab.Result
	links    []lab.Share
	view     string
	loopback bool
}

// holdsRows reports whether the model gives rows away, so that nothing may be offered without the data.
func (d shareDialog) holdsRows() bool { return d.result.Model.HoldsRows }

// hasData reports whether there is anything to include. An import without a table has no rows, nor has a copy of a share without data.
func (d shareDialog) hasData() bool { return d.result.WithData || d.holdsRows() }

// previewPath leads to what a reader will see.
func (d shareDialog) previewPath(by reader, part string) string {
	return by.path(d.runID) + part + "?" + d.view
}

// currentView returns the query string of the page that made the request.
func (r *request) currentView() string {
	page, err := url.Parse(r.Header.Get("HX-Current-URL"))
	if err != nil {
		return ""
	}
	return page.Query().Encode()
}

func (s *server) newShareDialog(r *request, runID string) (d shareDialog, err error) {
	d = shareDialog{runID: runID, view: r.currentView()}
	if d.result, err = s.lab.Result(r.Context(), r.workspace, runID); err != nil {
		return d, err
	}
	if d.links, err = s.lab.Shares(r.Context(), r.workspace, runID); err != nil {
		return d, err
	}
	origin, err := url.Parse(lab.Origin(r.Context()))
	if err != nil {
		return d, err
	}
	d.loopback = lab.IsLoopback(origin.Hostname())
	return d, nil
}

func (s *server) shares(r *request) error {
	d, err := s.newShareDialog(r, r.id())
	if err != nil {
		return err
	}
	return r.render(shareContent(d))
}

func (s *server) showShareLinks(r *request, runID string) error {
	d, err := s.newShareDialog(r, runID)
	if err != nil {
		return err
	}
	return r.render(shareLinks(d))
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
