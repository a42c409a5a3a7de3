package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"basislab/internal/lab"
	"basislab/models/table"
)

// run shows a run's progress, or its result once there is one.
func (s *server) run(r *request) error {
	run, err := s.lab.Run(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	if run.Summary == nil {
		return r.render(progressPage(run))
	}
	return s.withResult(owner, func(r *request, page *resultPage) error {
		if page.run = &run; page.tab == "export" && run.DatasetID != "" {
			d, err := s.lab.Dataset(r.Context(), r.workspace, run.DatasetID)
			if err != nil {
				return err
			}
			page.dataName = d.Name
		}
		return showResult(r, page)
	})(r)
}

// events streams a run as server-sent events.
func (s *server) events(r *request) error {
	began := false
	err := s.lab.Watch(r.Context(), r.workspace, r.id(), func(run lab.Run) error {
		event, err := json.Marshal(run)
		if err != nil {
			return err
		}
		began = true
		r.response.Header().Set("Content-Type", "text/event-stream")
		if _, err := fmt.Fprintf(r.response, "retry: 1000\ndata: %s\n\n", event); err != nil {
			return err
		}
		return http.NewResponseController(r.response).Flush()
	})
	if began { // too late for a status; the browser reconnects
		return nil
	}
	return err
}

func (s *server) cancel(r *request) error {
	run, err := s.lab.CancelRun(r.Context(), r.workspace, r.id())
	return r.redirect("/runs/"+run.ID, err)
}

func (s *server) refit(r *request) error {
	change := lab.Variation{AllRows: r.FormValue("all_rows") != ""}
	if r.Form.Has("units") {
		units, err := strconv.Atoi(r.FormValue("units"))
		if err != nil {
			return table.Errorf("the number of units must be a whole number")
		}
		change.Units = &units
	}
	run, err := s.lab.Refit(r.Context(), r.workspace, r.id(), change)
	return r.redirect("/runs/"+run.ID, err)
}

func (s *server) predict(r *request) error {
	if r.workspace == "" {
		return lab.ErrNotFound
	}
	file, _, reading, err := r.tableFile()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	write, err := s.lab.Predict(r.Context(), r.workspace, r.id(), file, reading)
	if err == nil {
		r.attach(csvType, "predictions.csv")
		_ = write(r.response) // the client may have left
	}
	return err
}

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
