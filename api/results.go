package api

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"basislab/internal/lab"
	"basislab/models/export"
)

type shareBody struct {
	IncludeData bool   `json:"include_data,omitempty" doc:"Let the reader see rows of the data."`
	View        string `json:"view,omitempty" doc:"The query string that the page opens with, such as tab=units."`
}

func (s *server) results() {
	s.views()
	register(s, answersCSV(upload(route(http.MethodPost, "/runs/{id}/predictions", http.StatusOK, "predict", "Predict for a table, as CSV"))), s.predict)
	register(s, answersCSV(route(http.MethodGet, "/runs/{id}/activations", http.StatusOK, "get-activations", "Get each unit's value on every row, as CSV")),
		func(ctx context.Context, w lab.Workspace, in *ByID) (*huma.StreamResponse, error) {
			return streamCSV(s.lab.Activations(ctx, w, in.ID))
		})
	register(s, route(http.MethodGet, "/runs/{id}/bundle", http.StatusOK, "get-bundle", "Download the whole run as a zip"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (*download, error) {
			file, err := s.lab.Bundle(ctx, w, in.ID)
			return newDownload("application/zip", "run.zip", file), err
		})
	answer(s, route(http.MethodPost, "/shared/{id}/copies", http.StatusCreated, "copy-shared", "Copy a shared result to this workspace"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (lab.Run, error) {
			return s.lab.CopyShare(ctx, w, in.ID)
		})
	answer(s, route(http.MethodPost, "/runs/{id}/shares", http.StatusCreated, "create-share", "Make a read-only link"),
		func(ctx context.Context, w lab.Workspace, in *struct {
			ByID
			Body *shareBody
		}) (lab.Share, error) {
			if in.Body == nil {
				in.Body = &shareBody{}
			}
			return s.lab.AddShare(ctx, w, in.ID, in.Body.IncludeData, in.Body.View)
		})
	answer(s, route(http.MethodGet, "/runs/{id}/shares", http.StatusOK, "list-shares", "List a run's links"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (lab.List[lab.Share], error) {
			shares, err := s.lab.Shares(ctx, w, in.ID)
			return lab.List[lab.Share]{Items: shares}, err
		})
	remove(s, "/shares/{id}", "revoke-share", "Revoke a link", func(ctx context.Context, w lab.Workspace, id string) error {
		_, err := s.lab.RevokeShare(ctx, w, id)
		return err
	})
}

func (s *server) predict(ctx context.Context, w lab.Workspace, in *struct {
	ByID
	RawBody tableForm
}) (*huma.StreamResponse, error) {
	file, reading, err := openTable(&in.RawBody)
	defer func() { _ = file.Close() }()
	if err != nil {
		return nil, err
	}
	predicted, err := s.lab.PredictFile(ctx, w, in.ID, file, reading)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		response.SetHeader("Content-Type", "text/csv; charset=utf-8")
		response.SetHeader(export.NotesHeader, export.EncodeNotes(predicted.Notes()))
		_ = predicted.WriteCSV(response.BodyWriter()) // the client may have left
	}}, nil
}

func answersCSV(op huma.Operation) huma.Operation {
	op.Responses = map[string]*huma.Response{"200": {Description: "CSV", Content: map[string]*huma.MediaType{"text/csv": {}}}}
	return op
}

func streamCSV(write func(io.Writer) error, err error) (*huma.StreamResponse, error) {
	return &huma.StreamResponse{Body: func(response huma.Context) {
		response.SetHeader("Content-Type", "text/csv; charset=utf-8")
		_ = write(response.BodyWriter()) // the client may have left
	}}, err
}
