package web

import (
	"cmp"
	"strconv"

	"basislab/experiments"
	"basislab/internal/message"
	"basislab/web/studies"
)

func (s *server) addStudy(r *request) error {
	seeds, seedsErr := strconv.Atoi(r.FormValue("seeds"))
	units, unitsErr := strconv.Atoi(cmp.Or(r.FormValue("units"), "0"))
	if seedsErr != nil || unitsErr != nil {
		return message.Errorf("the numbers of seeds and units must be whole")
	}
	study, err := s.lab.AddStudy(r.Context(), r.workspace, r.id(), experiments.StudyPlan{Kind: r.FormValue("kind"), Seeds: seeds, Units: units})
	return r.redirect("/studies/"+study.ID, err)
}

func (s *server) study(r *request) error {
	report, err := s.lab.Study(r.Context(), r.workspace, r.id(), r.URL.Query().Get("along"))
	if err != nil {
		return err
	}
	if report.Reproduction != "" {
		return r.redirect("/reproductions/"+report.Reproduction+"?study="+report.ID, nil)
	}
	if report.Comparison != nil {
		return r.render(studies.Comparison(report))
	}
	return r.render(studies.Study(report))
}

func (s *server) cancelStudy(r *request) error {
	study, err := s.lab.CancelStudy(r.Context(), r.workspace, r.id())
	return r.redirect("/studies/"+study.ID, err)
}

func (s *server) renameStudy(r *request) error {
	_, err := s.lab.RenameStudy(r.Context(), r.workspace, r.id(), r.FormValue("name"))
	return r.redirect("/workspace", err)
}

func (s *server) deleteStudy(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteStudy(r.Context(), r.workspace, r.id()))
}
