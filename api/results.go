package api

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models/export"
)

type shareBody struct {
	IncludeData bool   `json:"include_data,omitempty" doc:"Let the reader see rows of the data."`
	View        string `json:"view,omitempty" doc:"The query string that the page opens with, such as tab=units."`
}

func (s *server) results() {
	s.views("/runs/{id}", "run", func(op huma.Operation) huma.Operation { return op }, s.lab.Result)
	s.views("/shared/{id}", "shared", keyless, func(ctx context.Context, _ lab.Workspace, token string) (*lab.Result, error) {
		return s.lab.Shared(ctx, token)
	})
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

type opener func(ctx context.Context, w lab.Workspace, id string) (*lab.Result, error)

// identified is an input that embeds [ByID].
type identified interface{ id() string }

func (in ByID) id() string { return in.ID }

// view adds an operation that answers with part of a result.
func view[In identified, Out any](s *server, op huma.Operation, open opener, part func(*lab.Result, *In) (Out, error)) {
	answer(s, op, func(ctx context.Context, w lab.Workspace, in *In) (out Out, err error) {
		result, err := open(ctx, w, (*in).id())
		if err != nil {
			return out, err
		}
		return part(result, in)
	})
}

type unitsInput struct {
	ByID
	Page int `query:"page" minimum:"0" doc:"Pages have 24 units, and count from 0."`
}

type sliceInput struct {
	ByID
	X   string `query:"x" doc:"An input's name; by default the most relevant."`
	Y   string `query:"y" doc:"A second input, or the first again for a curve."`
	Off []int  `query:"off" doc:"The numbers of the units to switch off."`
}

// views adds the read-only operations on a result: for its owner by the run's
// ID, or for a reader by a link's token.
func (s *server) views(path, name string, access func(huma.Operation) huma.Operation, open opener) {
	get := func(part, summary string) huma.Operation {
		return access(route(http.MethodGet, path+"/"+part, http.StatusOK, "get-"+name+"-"+part, summary))
	}
	view(s, get("fit", "Get the scores, predictions, input relevance and size path"), open,
		func(r *lab.Result, _ *ByID) (views.Fit, error) { return r.Fit(), nil })
	view(s, get("units", "Describe the units"), open,
		func(r *lab.Result, in *unitsInput) (views.Units, error) { return r.Units(in.Page), nil })
	view(s, get("audit", "Audit the sigmoids: which are really Gaussians?"), open,
		func(r *lab.Result, in *unitsInput) (views.Audit, error) { return r.Audit(in.Page), nil })
	view(s, get("regions", "Get the region tree"), open,
		func(r *lab.Result, _ *ByID) (views.Regions, error) { return r.Regions(), nil })
	view(s, get("slice", "Get the model along one input or over two"), open,
		func(r *lab.Result, in *sliceInput) (*views.Slice, error) {
			return r.Slice(views.Cut{X: in.X, Y: in.Y, Off: in.Off})
		})
	view(s, get("replay", "Get each step of the network's construction"), open,
		func(r *lab.Result, in *sliceInput) (*views.Replay, error) {
			return r.Replay(views.Cut{X: in.X, Y: in.Y})
		})
	register(s, get("export", "Export the model"), func(ctx context.Context, w lab.Workspace, in *struct {
		ByID
		Format string `query:"format" default:"python" enum:"onnx,python,r,latex"`
	}) (*download, error) {
		result, err := open(ctx, w, in.ID)
		if err != nil {
			return nil, err
		}
		format, file, err := export.WriteInOrder(result.Model, in.Format, result.UnitOrder())
		if err != nil {
			return nil, err
		}
		return newDownload("application/octet-stream", "network."+format.Extension, file), nil
	})
	register(s, get("model", "Download the model file"), func(ctx context.Context, w lab.Workspace, in *ByID) (*download, error) {
		result, err := open(ctx, w, in.ID)
		if err != nil {
			return nil, err
		}
		return newDownload("application/json", "model.json", result.File), nil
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
