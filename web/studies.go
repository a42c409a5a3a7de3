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
	plan := experiments.StudyPlan{Kind: r.FormValue("kind"), Seeds: seeds, Units: units}
	study, err := s.lab.AddStudy(r.Context(), r.workspace, r.id(), plan)
	if err != nil {
		return err
	}
	return r.redirect("/studies/" + study.ID)
}

// showStudy serves every study of a workspace, also one that is a comparison or a reproduction.
func (s *server) showStudy(r *request) error {
	report, err := s.lab.Study(r.Context(), r.workspace, r.id(), r.URL.Query().Get("along"))
	if err != nil {
		return err
	}
	if report.Reproduction != "" {
		return r.redirect("/reproductions/" + report.Reproduction + "?study=" + report.ID)
	}
	if report.Comparison != nil {
		return r.render(studies.Comparison(report))
	}
	return r.render(studies.Study(report))
}

func (s *server) cancelStudy(r *request) error {
	study, err := s.lab.CancelStudy(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return r.redirect("/studies/" + study.ID)
}

func (s *server) renameStudy(r *request) error {
	if _, err := s.lab.RenameStudy(r.Context(), r.workspace, r.id(), r.FormValue("name")); err != nil {
		return err
	}
	return r.redirect("/workspace")
}

func (s *server) deleteStudy(r *request) error {
	if err := s.lab.DeleteStudy(r.Context(), r.workspace, r.id()); err != nil {
		return err
	}
	return r.redirect("/workspace")
}
