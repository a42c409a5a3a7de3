package web

import (
	"encoding/json"
	"fmt"
	"net/http"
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
		page.run = &run
		if page.tab == "export" && run.DatasetID != "" {
			if page.dataName, err = s.lab.DatasetFileName(r.Context(), r.workspace, run.DatasetID); err != nil {
				return err
			}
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
