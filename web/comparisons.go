package web

import "basislab/web/studies"

func (s *server) compareRecipes(r *request) error {
	form, err := s.applyDataCheck(r)
	if err != nil {
		return err
	}
	plan, err := form.Comparison()
	if err != nil {
		return err
	}
	study, err := s.lab.Compare(r.Context(), r.workspace, form.ID, plan)
	if err != nil {
		return err
	}
	return r.redirect("/studies/" + study.ID)
}

func (s *server) compareRuns(r *request) error {
	if err := r.ParseForm(); err != nil {
		return err
	}
	study, err := s.lab.CompareRuns(r.Context(), r.workspace, r.Form["run"])
	if err != nil {
		return err
	}
	return r.redirect("/studies/" + study.ID)
}

// shareComparison creates a comparison's link, or revokes it.
func (s *server) shareComparison(r *request) error {
	shared := !r.isTicked("revoke")
	study, err := s.lab.ShareComparison(r.Context(), r.workspace, r.id(), shared)
	if err != nil {
		return err
	}
	return r.redirect("/studies/" + study.ID)
}

func (s *server) showSharedComparison(r *request) error {
	report, err := s.lab.SharedComparison(r.Context(), r.id(), r.URL.Query().Get("along"))
	if err != nil {
		return err
	}
	return r.render(studies.Comparison(report))
}
