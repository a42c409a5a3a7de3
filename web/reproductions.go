package web

import (
	"cmp"
	"strconv"

	"basislab/experiments/papers"
	"basislab/internal/lab"
	"basislab/internal/limiter"
	"basislab/internal/transport"
	"basislab/web/studies"
)

func (s *server) showReproductions(r *request) error {
	all, err := s.lab.Reproductions(r.Context(), r.workspace)
	if err != nil {
		return err
	}
	return r.render(studies.Reproductions(all))
}

func (s *server) showReproduction(r *request) error {
	reproduction, err := s.lab.Reproduction(r.Context(), r.workspace, r.id(), r.URL.Query().Get("study"))
	if err != nil {
		return err
	}
	return r.render(studies.Reproduction(reproduction, s.mayUpload(r)))
}

func (s *server) downloadReproductionTable(r *request) error {
	write, found := papers.Formats[r.format()]
	if !found {
		return lab.ErrNotFound
	}
	reproduction, err := s.lab.Reproduction(r.Context(), r.workspace, r.id(), r.URL.Query().Get("study"))
	if err != nil {
		return err
	}
	return r.send(binaryType, reproduction.Name+"."+r.format(), write(reproduction.Report))
}

func (s *server) reproduce(r *request) error {
	if !s.mayUpload(r) {
		return lab.ErrNoInvitation
	}
	plan, err := s.lab.PlanReproduction(r.Context(), r.id(), r.isTicked("quick"), transport.FormFiles(r.Request))
	if err != nil {
		return err
	}
	if err := s.needWorkspace(r); err != nil {
		return err
	}
	if _, err := s.lab.Reproduce(r.Context(), r.workspace, plan); err != nil {
		return err
	}
	return r.redirect("/reproductions/" + r.id())
}

func (s *server) showMemoFigures(r *request) error {
	sample, _ := strconv.Atoi(cmp.Or(r.FormValue("sample"), "1")) // What is no number gives 0, which MemoFigures refuses.
	view := papers.MemoView{Solver: cmp.Or(r.FormValue("solver"), "gradient"), Sample: sample}
	figures, err := limiter.Do(r.Context(), s.lab.Trainings, func() ([]papers.Figure, error) {
		return papers.MemoFigures(r.Context(), view)
	})
	if err != nil {
		return err
	}
	return r.render(studies.MemoFigures(view, figures))
}
