package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"basislab/experiments/views"
	"basislab/internal/lab"
	"basislab/models/export"
)

// reader is one way to reach a result. Each has the same read-only operations.
type reader struct {
	// path leads to a result, and name is part of each operation's ID.
	path   string
	name   string
	access access
	open   func(ctx context.Context, w lab.Workspace, id string) (*lab.Result, error)
}

// views adds, for a run's owner, a link's holder and a visitor to a reproduction, a route for each view in [views.Tabs]
// and the model's downloads.
func (s *server) views() {
	openShared := func(ctx context.Context, _ lab.Workspace, token string) (*lab.Result, error) {
		return s.lab.Shared(ctx, token)
	}
	readers := []reader{
		{path: "/runs/{id}", name: "run", access: keyRequired, open: s.lab.Result},
		{path: "/shared/{id}", name: "shared", access: keyless, open: openShared},
		{path: "/trials/{id}", name: "trial", access: keyOptional, open: s.lab.TrialResult},
	}
	for _, r := range readers {
		for _, view := range views.AllViews() {
			switch view.Numbers.SelectedBy {
			case views.Whole:
				addView(s, r, view, chooseWhole)
			case views.ByPage:
				addView(s, r, view, choosePage)
			case views.ByCut:
				addView(s, r, view, chooseCut)
			}
		}
		register(s, r.exportModel, r.get("export", "Export the model"))
		register(s, r.modelFile, r.get("model", "Download the model file"))
	}
}

// get describes the operation that returns one part of a result.
func (r reader) get(part, summary string) operation {
	return operation{
		route:   "GET " + r.path + "/" + part,
		id:      "get-" + r.name + "-" + part,
		summary: summary,
		access:  r.access,
	}
}

// chooser reads from a request which result it asks for, and which part of it.
type chooser[In any] = func(*In) (id string, selection views.Selection)

func chooseWhole(in *ByID) (string, views.Selection) {
	return in.ID, views.Selection{}
}

type pagedInput struct {
	ByID
	Page int `query:"page" minimum:"0" doc:"Pages have 24 units, and count from 0."`
}

func choosePage(in *pagedInput) (string, views.Selection) {
	return in.ID, views.Selection{Page: in.Page}
}

type cutInput struct {
	ByID
	X   string `query:"x" doc:"An input's name; by default the most relevant."`
	Y   string `query:"y" doc:"A second input, or the first again for a curve."`
	Off []int  `query:"off" doc:"The numbers of the units to switch off."`
}

func chooseCut(in *cutInput) (string, views.Selection) {
	return in.ID, views.Selection{Cut: views.Cut{X: in.X, Y: in.Y, Off: in.Off}}
}

// addView adds a view's route. The handler returns any, so the schema of its answer comes from the view's own type.
func addView[In any](s *server, r reader, view views.View, choose chooser[In]) {
	op := r.get(view.Name, view.Summary)
	schema := s.api.OpenAPI().Components.Schemas.Schema(view.Numbers.Type, true, view.Name)
	op.responses = map[string]*huma.Response{
		"200": {Content: map[string]*huma.MediaType{"application/json": {Schema: schema}}},
	}
	compute := func(ctx context.Context, w lab.Workspace, in *In) (any, error) {
		id, selection := choose(in)
		result, err := r.open(ctx, w, id)
		if err != nil {
			return nil, err
		}
		return view.Numbers.Compute(result.Source, selection)
	}
	answer(s, compute, op)
}

type exportInput struct {
	ByID
	Format string `query:"format" default:"python" enum:"onnx,python,r,latex"`
}

func (r reader) exportModel(ctx context.Context, w lab.Workspace, in *exportInput) (*download, error) {
	result, err := r.open(ctx, w, in.ID)
	if err != nil {
		return nil, err
	}
	format, file, err := export.WriteInOrder(result.Model, in.Format, result.UnitOrder())
	if err != nil {
		return nil, err
	}
	return newDownload(binaryType, "network."+format.Extension, file), nil
}

func (r reader) modelFile(ctx context.Context, w lab.Workspace, in *ByID) (*download, error) {
	result, err := r.open(ctx, w, in.ID)
	if err != nil {
		return nil, err
	}
	return newDownload("application/json", "model.json", result.File), nil
}
