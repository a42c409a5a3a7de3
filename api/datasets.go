package api

import (
	"context"
	"net/http"

	"basislab/experiments/views/profile"
	"basislab/internal/lab"
	"basislab/internal/transport"
)

func (s *server) datasets() {
	answer(s, s.createDataset, operation{
		route:   "POST /datasets",
		id:      "create-dataset",
		summary: "Upload a table",
		limits:  &transport.Upload,
		status:  http.StatusCreated,
	})
	answer(s, s.listDatasets, operation{
		route:   "GET /datasets",
		id:      "list-datasets",
		summary: "List the datasets, newest first",
	})
	answer(s, s.getDataset, operation{
		route:   "GET /datasets/{id}",
		id:      "get-dataset",
		summary: "Get a dataset's columns and preview",
	})
	answer(s, s.changeDataset, operation{
		route:   "PATCH /datasets/{id}",
		id:      "change-dataset",
		summary: "Rename a dataset, or change how it is read",
	})
	register(s, s.getDatasetFile, operation{
		route:   "GET /datasets/{id}/file",
		id:      "get-dataset-file",
		summary: "Download the file as it was uploaded",
	})
	remove(s, s.lab.DeleteDataset, operation{
		route:   "DELETE /datasets/{id}",
		id:      "delete-dataset",
		summary: "Delete a dataset, with its runs and their links",
	})
}

// datasetBody has the profile's fields beside the dataset's.
type datasetBody struct {
	lab.Dataset
	profile.Profile
}

func newDatasetBody(d lab.Dataset, err error) (datasetBody, error) {
	return datasetBody{Dataset: d, Profile: d.Profile}, err
}

type tableInput struct{ RawBody tableForm }

func (s *server) createDataset(ctx context.Context, w lab.Workspace, in *tableInput) (datasetBody, error) {
	file, reading, err := openTable(&in.RawBody)
	defer func() { _ = file.Close() }()
	if err != nil {
		return datasetBody{}, err
	}
	upload, err := s.lab.ReadUpload(ctx, file.Filename, file, reading)
	if err != nil {
		return datasetBody{}, err
	}
	return newDatasetBody(s.lab.AddDataset(ctx, w, upload))
}

func (s *server) listDatasets(ctx context.Context, w lab.Workspace, in *pageInput) (lab.List[lab.DatasetEntry], error) {
	return s.lab.Datasets(ctx, w, lab.Page(*in))
}

func (s *server) getDataset(ctx context.Context, w lab.Workspace, in *ByID) (datasetBody, error) {
	return newDatasetBody(s.lab.Dataset(ctx, w, in.ID))
}

func (s *server) changeDataset(ctx context.Context, w lab.Workspace, in *idAndBody[lab.DatasetChange]) (datasetBody, error) {
	return newDatasetBody(s.lab.ChangeDataset(ctx, w, in.ID, in.Body))
}

func (s *server) getDatasetFile(ctx context.Context, w lab.Workspace, in *ByID) (*download, error) {
	name, file, err := s.lab.DatasetFile(ctx, w, in.ID)
	return newDownload(binaryType, name, file), err
}
