package web

import (
	"net/url"

	"basislab/internal/lab"
)

// shareDialog is what the owner sees before and after making a link.
type shareDialog struct {
	runID       string
	preview     *lab.Result
	links       []lab.Share
	includeData bool
	view        string
	loopback    bool
}

// previewPath leads to what the reader will see.
func (d shareDialog) previewPath(part string) string {
	reader := previewer
	if d.includeData {
		reader = dataPreviewer
	}
	return reader.path(d.runID) + part + "?" + d.view
}

// currentView returns the query string of the page that made the request.
func (r *request) currentView() string {
	page, err := url.Parse(r.Header.Get("HX-Current-URL"))
	if err != nil {
		return ""
	}
	return page.Query().Encode()
}

func (s *server) shares(r *request) error { return s.showShares(r, r.id()) }

func (s *server) showShares(r *request, runID string) (err error) {
	d := shareDialog{runID: runID, view: r.currentView()}
	if d.preview, err = s.lab.Result(r.Context(), r.workspace, runID); err != nil {
		return err
	}
	if d.links, err = s.lab.Shares(r.Context(), r.workspace, runID); err != nil {
		return err
	}
	origin, err := url.Parse(lab.Origin(r.Context()))
	if err != nil {
		return err
	}
	d.includeData, d.loopback = r.FormValue("include_data") != "", lab.IsLoopback(origin.Hostname())
	return r.render(shareContent(d))
}

func (s *server) addShare(r *request) error {
	if _, err := s.lab.AddShare(r.Context(), r.workspace, r.id(), r.FormValue("include_data") != "", r.currentView()); err != nil {
		return err
	}
	return s.shares(r)
}

func (s *server) revokeShare(r *request) error {
	runID, err := s.lab.RevokeShare(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return s.showShares(r, runID)
}
