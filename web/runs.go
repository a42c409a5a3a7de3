package web

import (
	"strconv"

	"basislab/internal/lab"
	"basislab/internal/message"
	"basislab/web/results"
)

// run shows a run's progress, or its result once there is one.
func (s *server) run(r *request) error {
	run, err := s.lab.Run(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	if run.Summary == nil || r.following() {
		return showProgress(r, run)
	}
	page, err := s.resultPage(r, results.Owner)
	if err != nil {
		return err
	}
	page.Run = &run
	if page.NeedsDataName() {
		if page.DataName, err = s.lab.DatasetFileName(r.Context(), r.workspace, run.DatasetID); err != nil {
			return err
		}
	}
	return showResult(r, page)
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
			return message.Errorf("the number of units must be a whole number")
		}
		change.Units = &units
	}
	run, err := s.lab.Refit(r.Context(), r.workspace, r.id(), change)
	return r.redirect("/runs/"+run.ID, err)
}
