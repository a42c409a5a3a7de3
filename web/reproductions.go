package web

import (
	"cmp"
	"strconv"

	"github.com/go-chi/chi/v5"

	"basislab/experiments/papers"
	"basislab/internal/lab"
	"basislab/internal/limiter"
	"basislab/internal/transport"
	"basislab/web/studies"
)

func (s *server) reproductions(r *request) error {
	all, err := s.lab.Reproductions(r.Context(), r.workspace)
	if err != nil {
		return err
	}
	return r.render(studies.Reproductions(all))
}

func (s *server) reproduction(r *request) error {
	found, err := s.lab.Reproduction(r.Context(), r.workspace, r.id(), r.URL.Query().Get("study"))
	if err != nil {
		return err
	}
	return r.render(studies.Reproduction(found, s.mayUpload(r)))
}

func (s *server) reproductionTable(r *request) error {
	found, err := s.lab.Reproduction(r.Context(), r.workspace, r.id(), r.URL.Query().Get("study"))
	format := chi.URLParam(r.Request, "format")
	if papers.Formats[format] == nil {
		return lab.ErrNotFound
	}
	if err == nil {
		r.send("application/octet-stream", found.Name+"."+format, papers.Formats[format](found.Report))
	}
	return err
}

func (s *server) reproduce(r *request) error {
	if !s.mayUpload(r) {
		return lab.ErrNoInvitation
	}
	plan, err := s.lab.PlanReproduction(r.Context(), r.id(), r.FormValue("quick") != "", transport.FormFiles(r.Request))
	if err == nil {
		err = s.needWorkspace(r)
	}
	if err == nil {
		_, err = s.lab.Reproduce(r.Context(), r.workspace, plan)
	}
	return r.redirect("/reproductions/"+r.id(), err)
}

func (s *server) memoFigures(r *request) error {
	view := papers.MemoView{Solver: cmp.Or(r.FormValue("solver"), "gradient")}
	view.Sample, _ = strconv.Atoi(cmp.Or(r.FormValue("sample"), "1")) // 0 is refused
	figures, err := limiter.Do(r.Context(), s.lab.Trainings, func() ([]papers.Figure, error) { return papers.MemoFigures(r.Context(), view) })
	if err != nil {
		return err
	}
	return r.render(studies.MemoFigures(view, figures))
}
