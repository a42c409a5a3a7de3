package web

import (
	"basislab/web/datacheck"
	"basislab/web/site"
	"basislab/web/studies"
)

func (s *server) compare(r *request) error {
	d, err := s.applyReading(r)
	if err != nil {
		return err
	}
	plan, err := datacheck.NewForm(d, r.Form).Comparison()
	if err != nil {
		return err
	}
	study, err := s.lab.Compare(r.Context(), r.workspace, d.ID, plan)
	return r.redirect("/studies/"+study.ID, err)
}

func (s *server) compareRuns(r *request) error {
	if err := r.ParseForm(); err != nil {
		return err
	}
	study, err := s.lab.CompareRuns(r.Context(), r.workspace, r.Form["run"])
	return r.redirect("/studies/"+study.ID, err)
}

func (s *server) shareComparison(r *request) error {
	study, err := s.lab.ShareComparison(r.Context(), r.workspace, r.id(), r.FormValue("revoke") == "")
	return r.redirect("/studies/"+study.ID, err)
}

func (s *server) sharedComparison(r *request) error {
	report, err := s.lab.SharedComparison(r.Context(), r.id(), r.URL.Query().Get("along"))
	if err != nil {
		return err
	}
	return r.render(studies.Comparison(report))
}

func showPlayground(r *request) error { return r.render(site.Playground(r.URL.Query())) }
