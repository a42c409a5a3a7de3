package api

import (
	"cmp"
	"context"
	"mime"
	"net/url"

	"github.com/danielgtaylor/huma/v2"

	"basislab/internal/lab"
	"basislab/internal/transport"
	"basislab/models"
	"basislab/models/export"
)

// downloads adds the files that only a run's owner gets.
func (s *server) downloads() {
	register(s, s.predict, operation{
		route:     "POST /runs/{id}/predictions",
		id:        "predict",
		summary:   "Predict for a table, as CSV",
		limits:    &transport.Upload,
		responses: csvResponses(),
	})
	register(s, s.getActivations, operation{
		route:     "GET /runs/{id}/activations",
		id:        "get-activations",
		summary:   "Get each unit's value on every row, as CSV",
		responses: csvResponses(),
	})
	register(s, s.getBundle, operation{
		route:   "GET /runs/{id}/bundle",
		id:      "get-bundle",
		summary: "Download the whole run as a zip",
	})
}

type predictInput struct {
	ByID
	Threshold string `query:"threshold" doc:"For two classes: predict the event wherever its probability is at least this, such as 0.1. It may be a field of the form instead."`
	Event     string `query:"event" doc:"The class that the threshold is for. By default, the rarer in training. It may be a field of the form instead."`
	RawBody   tableForm
}

// thresholdChoice reads the form too, since that is where the file's other settings go.
func (in *predictInput) thresholdChoice() models.ThresholdChoice {
	fields := url.Values(in.RawBody.Form.Value)
	return models.ThresholdChoice{
		Probability: cmp.Or(in.Threshold, fields.Get("threshold")),
		Event:       cmp.Or(in.Event, fields.Get("event")),
	}
}

func (s *server) predict(ctx context.Context, w lab.Workspace, in *predictInput) (*huma.StreamResponse, error) {
	file, reading, err := openTable(&in.RawBody)
	defer func() { _ = file.Close() }()
	if err != nil {
		return nil, err
	}
	predicted, err := s.lab.PredictFile(ctx, w, in.ID, file, reading, in.thresholdChoice())
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		response.SetHeader("Content-Type", csvType)
		response.SetHeader(export.NotesHeader, export.EncodeNotes(predicted.Notes()))
		_ = predicted.WriteCSV(response.BodyWriter()) // the client may have left
	}}, nil
}

func (s *server) getActivations(ctx context.Context, w lab.Workspace, in *ByID) (*huma.StreamResponse, error) {
	write, err := s.lab.Activations(ctx, w, in.ID)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		response.SetHeader("Content-Type", csvType)
		_ = write(response.BodyWriter()) // the client may have left
	}}, nil
}

func (s *server) getBundle(ctx context.Context, w lab.Workspace, in *ByID) (*download, error) {
	file, err := s.lab.Bundle(ctx, w, in.ID)
	return newDownload("application/zip", "run.zip", file), err
}

const (
	csvType    = "text/csv; charset=utf-8"
	binaryType = "application/octet-stream"
)

// csvResponses returns a new map each time, since huma adds the errors to it.
func csvResponses() map[string]*huma.Response {
	return map[string]*huma.Response{
		"200": {Description: "CSV", Content: map[string]*huma.MediaType{"text/csv": {}}},
	}
}

// download is a response that a browser saves as a file.
type download struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func newDownload(contentType, name string, content []byte) *download {
	return &download{
		Type:        contentType,
		Disposition: mime.FormatMediaType("attachment", map[string]string{"filename": name}),
		Body:        content,
	}
}
