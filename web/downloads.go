package web

import (
	"basislab/web/results"
)

func downloadModel(r *request, page *results.Page) error {
	file, err := page.ModelFile()
	switch {
	case err != nil:
		return err
	case file.IsJSON:
		return r.send("application/json", page.Name+"."+file.Name, file.Content)
	}
	return r.send(binaryType, file.Name, file.Content)
}

func downloadReport(r *request, page *results.Page) error {
	r.attach(htmlType, page.Name+".html")
	return r.render(results.File(page))
}

func downloadExport(r *request, page *results.Page) error {
	file, err := page.Export(r.format())
	if err != nil {
		return err
	}
	return r.send(binaryType, file.Name, file.Content)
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
