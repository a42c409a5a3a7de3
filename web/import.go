package web

import (
	"errors"
	"net/http"
	"strings"

	"basislab/internal/lab"
	"basislab/web/site"
)

func (s *server) importForm(r *request) error {
	snippets, err := site.Snippets()
	if err != nil {
		return err
	}
	return r.render(site.Import(s.mayUpload(r), snippets))
}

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
	network, err := s.lab.ReadNetwork(r.Context(), name, file, upload, strings.TrimSpace(r.FormValue("inputs")), r.FormValue("target"))
	if err == nil {
		err = s.needWorkspace(r)
	}
	if err != nil {
		return err
	}
	run, err := s.lab.AddNetwork(r.Context(), r.workspace, network)
	return r.redirect("/runs/"+run.ID+"?tab=equivalence", err)
}
