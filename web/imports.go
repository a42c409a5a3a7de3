package web

import (
	"errors"
	"net/http"
	"strings"

	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models/table"
	"basislab/web/site"
)

func (s *server) showImportForm(r *request) error {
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
	file, err := r.uploadedFile()
	if err != nil {
		return err
	}
	defer file.close()
	data, err := s.readOptionalTable(r, file.reading)
	if err != nil {
		return err
	}
	inputs := strings.TrimSpace(r.FormValue("inputs"))
	network, err := s.lab.ReadNetwork(r.Context(), file.name, file.content, data, inputs, r.FormValue("target"))
	if err != nil {
		return err
	}
	if err := s.needWorkspace(r); err != nil {
		return err
	}
	run, err := s.lab.AddNetwork(r.Context(), r.workspace, network)
	if err != nil {
		return err
	}
	return r.redirect(auditPath(run))
}

// auditPath leads to the tab on which an imported network opens.
func auditPath(run lab.Run) string { return "/runs/" + run.ID + "?tab=" + views.EquivalenceTab.Name }

// readOptionalTable reads the table that comes with a network. It returns nil if the form has none.
func (s *server) readOptionalTable(r *request, reading table.Options) (*lab.Upload, error) {
	content, header, err := r.FormFile("data")
	if errors.Is(err, http.ErrMissingFile) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return s.lab.ReadUpload(r.Context(), header.Filename, content, reading)
}
