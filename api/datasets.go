package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"basislab/experiments/views/profile"
	"basislab/internal/lab"
	"basislab/models/table"
)

// tableForm is a file, with the settings for reading it.
type tableForm = huma.MultipartFormFiles[struct {
	File       huma.FormFile `form:"file" required:"true"`
	Delimiter  string        `form:"delimiter" required:"false" doc:"comma, semicolon, tab, pipe or space."`
	Decimal    string        `form:"decimal" required:"false" doc:"point or comma."`
	Header     string        `form:"header" required:"false" doc:"The line of the column names; -1 for none."`
	DateOrder  string        `form:"date_order" required:"false" doc:"day-first or month-first."`
	Encoding   string        `form:"encoding" required:"false" doc:"Such as windows-1252, if it is not UTF-8."`
	Sheet      string        `form:"sheet" required:"false" doc:"The sheet of a workbook."`
	Missing    string        `form:"missing" required:"false" doc:"More marks for a missing value, separated by semicolons."`
	NotMissing string        `form:"not_missing" required:"false" doc:"Real values that look like such marks, separated by semicolons."`
	Skip       string        `form:"skip" required:"false" doc:"Lines that are no part of the table, such as 2,5-9,120-."`
}]

// openTable returns the file, which the caller must close, and how to read it.
func openTable(form *tableForm) (huma.FormFile, table.Options, error) {
	reading, err := table.ParseOptions(form.Form.Value)
	return form.Data().File, reading, err
}

// datasetBody has the profile's fields beside the dataset's.
type datasetBody struct {
	lab.Dataset
	profile.Profile
}

func newDatasetBody(d lab.Dataset, err error) (datasetBody, error) {
	return datasetBody{d, d.Profile}, err
}

func (s *server) datasets() {
	answer(s, upload(route(http.MethodPost, "/datasets", http.StatusCreated, "create-dataset", "Upload a table")), s.createDataset)
	answer(s, route(http.MethodGet, "/datasets", http.StatusOK, "list-datasets", "List the datasets, newest first"),
		func(ctx context.Context, w lab.Workspace, in *pageInput) (lab.List[lab.DatasetEntry], error) {
			return s.lab.Datasets(ctx, w, lab.Page(*in))
		})
	answer(s, route(http.MethodGet, "/datasets/{id}", http.StatusOK, "get-dataset", "Get a dataset's columns and preview"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (datasetBody, error) {
			return newDatasetBody(s.lab.Dataset(ctx, w, in.ID))
		})
	answer(s, route(http.MethodPatch, "/datasets/{id}", http.StatusOK, "change-dataset", "Rename a dataset, or change how it is read"),
		func(ctx context.Context, w lab.Workspace, in *struct {
			ByID
			Body lab.DatasetChange
		}) (datasetBody, error) {
			return newDatasetBody(s.lab.ChangeDataset(ctx, w, in.ID, in.Body))
		})
	register(s, route(http.MethodGet, "/datasets/{id}/file", http.StatusOK, "get-dataset-file", "Download the file as it was uploaded"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (*download, error) {
			name, file, err := s.lab.DatasetFile(ctx, w, in.ID)
			return newDownload("application/octet-stream", name, file), err
		})
	remove(s, "/datasets/{id}", "delete-dataset", "Delete a dataset, with its runs and their links", s.lab.DeleteDataset)
}

func (s *server) createDataset(ctx context.Context, w lab.Workspace, in *struct{ RawBody tableForm }) (datasetBody, error) {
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
