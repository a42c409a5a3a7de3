package web

import (
	"basislab/models/export"
	"basislab/web/results"
)

func downloadModel(r *request, page *results.Page) error {
	return r.send("application/json", page.Name+".model.json", page.File)
}

func downloadReport(r *request, page *results.Page) error {
	r.attach(htmlType, page.Name+".html")
	return r.render(results.File(page))
}

func downloadExport(r *request, page *results.Page) error {
	format, file, err := export.WriteInOrder(page.Model, r.format(), page.UnitOrder())
	if err != nil {
		return err
	}
	return r.send(binaryType, "network."+format.Extension, file)
}

func (s *server) downloadBundle(r *request) error {
	file, err := s.lab.Bundle(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return r.send("application/zip", "run.zip", file)
}

func (s *server) downloadActivations(r *request) error {
	write, err := s.lab.Activations(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return r.stream(csvType, "activations.csv", write)
}

func (s *server) downloadDataset(r *request) error {
	name, file, err := s.lab.DatasetFile(r.Context(), r.workspace, r.id())
	if err != nil {
		return err
	}
	return r.send(binaryType, name, file)
}
