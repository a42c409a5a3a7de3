package web

import (
	"github.com/go-chi/chi/v5"

	"basislab/models/export"
	"basislab/web/results"
)

func downloadExport(r *request, p *results.Page) error {
	format, file, err := export.WriteInOrder(p.Model, chi.URLParam(r.Request, "format"), p.UnitOrder())
	if err == nil {
		r.send("application/octet-stream", "network."+format.Extension, file)
	}
	return err
}

func (s *server) bundle(r *request) error {
	file, err := s.lab.Bundle(r.Context(), r.workspace, r.id())
	if err == nil {
		r.send("application/zip", "run.zip", file)
	}
	return err
}

func (s *server) activations(r *request) error {
	write, err := s.lab.Activations(r.Context(), r.workspace, r.id())
	if err == nil {
		r.attach(csvType, "activations.csv")
		_ = write(r.response) // the client may have left
	}
	return err
}

func (s *server) copyShare(r *request) error {
	if _, err := s.lab.Shared(r.Context(), r.id()); err != nil {
		return err
	}
	if err := s.needWorkspace(r); err != nil {
		return err
	}
	run, err := s.lab.CopyShare(r.Context(), r.workspace, r.id())
	return r.redirect("/runs/"+run.ID, err)
}
