package web

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"basislab/internal/lab"
	"basislab/internal/message"
	"basislab/models/sphere"
	"basislab/web/progress"
	"basislab/web/results"
)

// showRun shows a run's progress, or its result once there is one.
func (s *server) showRun(r *request) error {
	run, err := s.lab.Run(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	isLiveUpdate := r.Header.Get("Live-Update") == "true"
	if isLiveUpdate && run.Status.Ended() {
		// live.js is only told to reload, so that the result is not computed twice.
		r.response.WriteHeader(http.StatusResetContent)
		return nil
	}
	if isLiveUpdate || run.Summary == nil {
		return r.render(progress.Page(run))
	}
	return s.showOwnResult(r, run)
}

func (s *server) showOwnResult(r *request, run lab.Run) error {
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

func (s *server) cancelRun(r *request) error {
	run, err := s.lab.CancelRun(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return r.redirect("/runs/" + run.ID)
}

func (s *server) refit(r *request) error {
	change := lab.Variation{AllRows: r.isTicked("all_rows")}
	if r.Form.Has("units") {
		units, err := strconv.Atoi(r.FormValue("units"))
		if err != nil {
			return message.Errorf("the number of units must be a whole number")
		}
		change.Units = &units
	}
	run, err := s.lab.Refit(r.Context(), r.workspace, r.id(), change)
	if err != nil {
		return err
	}
	return r.redirect("/runs/" + run.ID)
}

func (s *server) convert(r *request) error {
	typed := strings.TrimSpace(r.FormValue("tolerance"))
	tolerance, err := strconv.ParseFloat(cmp.Or(typed, "0"), 64) // 0 asks for the default.
	if err != nil {
		return message.Errorf("the tolerance must be a number, such as 0.02")
	}
	conversion := sphere.Conversion{
		To:          r.FormValue("to"),
		Tolerance:   tolerance,
		WholeSphere: r.isTicked("whole_sphere"),
		FineTune:    r.isTicked("fine_tune"),
	}
	if r.FormValue("layer") != "" {
		layer, err := strconv.Atoi(r.FormValue("layer"))
		if err != nil {
			return message.Errorf("the layer must be a whole number")
		}
		conversion.Layer = &layer
	}
	run, err := s.lab.Convert(r.Context(), r.workspace, r.id(), conversion)
	if err != nil {
		return err
	}
	return r.redirect("/runs/" + run.ID)
}

func (s *server) renameRun(r *request) error {
	if _, err := s.lab.RenameRun(r.Context(), r.workspace, r.id(), r.FormValue("name")); err != nil {
		return err
	}
	return r.redirect("/workspace")
}

func (s *server) deleteRun(r *request) error {
	if err := s.lab.DeleteRun(r.Context(), r.workspace, r.id()); err != nil {
		return err
	}
	return r.redirect("/workspace")
}
