package web

import (
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"basislab/experiments"
	"basislab/experiments/explorer"
	"basislab/internal/lab"
	"basislab/models/sphere"
	"basislab/models/table"
)

func (s *server) explore(r *request) error {
	state, err := explorer.ParseState(r.URL.Query())
	if err != nil {
		return err
	}
	return r.render(explorerPage(state))
}

var prosePiece = regexp.MustCompile(`\$[^$]+\$|\{[a-z-]+\}|[^${]+`)

func splitProse(text string) []string { return prosePiece.FindAllString(text, -1) }

func (s *server) importForm(r *request) error { return r.render(importPage(s.mayUpload(r))) }

func (s *server) importNetwork(r *request) error {
	if !s.mayUpload(r) {
		return lab.ErrNoInvitation
	}
	file, name, reading, err := r.tableFile()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var upload *lab.Upload
	if data, header, absent := r.FormFile("data"); !errors.Is(absent, http.ErrMissingFile) {
		if absent != nil {
			return absent
		}
		defer func() { _ = data.Close() }()
		if upload, err = s.lab.ReadUpload(r.Context(), header.Filename, data, reading); err != nil {
			return err
		}
	}
	network, err := lab.ReadNetwork(name, file, upload, strings.TrimSpace(r.FormValue("inputs")), r.FormValue("target"))
	if err == nil {
		err = s.needWorkspace(r)
	}
	if err != nil {
		return err
	}
	run, err := s.lab.AddNetwork(r.Context(), r.workspace, network)
	return r.redirect("/runs/"+run.ID+"?tab=equivalence", err)
}

func (s *server) convert(r *request) error {
	tolerance, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(r.FormValue("tolerance")), "0"), 64)
	if err != nil {
		return table.Errorf("the tolerance must be a number, such as 0.02")
	}
	run, err := s.lab.Convert(r.Context(), r.workspace, r.id(), sphere.Conversion{
		To: r.FormValue("to"), Tolerance: tolerance, WholeSphere: r.FormValue("whole_sphere") != "", FineTune: r.FormValue("fine_tune") != "",
	})
	return r.redirect("/runs/"+run.ID, err)
}

func (s *server) addStudy(r *request) error {
	seeds, seedsErr := strconv.Atoi(r.FormValue("seeds"))
	units, unitsErr := strconv.Atoi(cmp.Or(r.FormValue("units"), "0"))
	if seedsErr != nil || unitsErr != nil {
		return table.Errorf("the numbers of seeds and units must be whole")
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
		return r.redirect("/reproductions/"+report.Reproduction, nil)
	}
	if report.Comparison != nil {
		return showComparison(r, report, "/studies/"+report.ID)
	}
	if r.partial() {
		return r.render(studyFindings(report))
	}
	return r.render(studyPage(report))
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
