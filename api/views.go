package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"basislab/experiments/views"
	"basislab/experiments/views/equivalence"
	"basislab/internal/lab"
	"basislab/models/audit"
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
			case views.ByFilter:
				addView(s, r, view, chooseFilter)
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

// PagedInput asks for one page of units. huma reads an embedded struct only if it is exported.
type PagedInput struct {
	ByID
	Page int `query:"page" minimum:"0" doc:"Pages have 24 units, and count from 0."`
}

func choosePage(in *PagedInput) (string, views.Selection) {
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

type filterInput struct {
	PagedInput
	Layer     int     `query:"layer" minimum:"0" doc:"The hidden layer whose units are listed, from 0."`
	Order     string  `query:"order" enum:"share,closest,farthest,rarest,commonest,narrowest,widest,index"`
	Verdict   string  `query:"verdict" enum:"dead,linear,gaussian,multiscale,other"`
	Search    string  `query:"search" doc:"Units' numbers, or text in the labels of their nearest rows."`
	OnFrom    float64 `query:"on_from" doc:"The least share of the rows on which a unit is on."`
	OnTo      float64 `query:"on_to"`
	WidthFrom float64 `query:"width_from"`
	WidthTo   float64 `query:"width_to"`
}

func chooseFilter(in *filterInput) (string, views.Selection) {
	return in.ID, views.Selection{Page: in.Page, Filter: equivalence.Filter{
		Layer:   in.Layer,
		Order:   in.Order,
		Verdict: audit.Verdict(in.Verdict),
		Search:  in.Search,
		On:      equivalence.Range{Low: in.OnFrom, High: in.OnTo},
		Width:   equivalence.Range{Low: in.WidthFrom, High: in.WidthTo},
	}}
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
	Format string `query:"format" default:"python" enum:"onnx,python,r,latex,pytorch" doc:"pytorch is for a converted block, and the rest for a model."`
}

func (r reader) exportModel(ctx context.Context, w lab.Workspace, in *exportInput) (*download, error) {
	result, err := r.open(ctx, w, in.ID)
	if err != nil {
		return nil, err
	}
	return downloadOf(result.Export(in.Format))
}

func (r reader) modelFile(ctx context.Context, w lab.Workspace, in *ByID) (*download, error) {
	result, err := r.open(ctx, w, in.ID)
	if err != nil {
		return nil, err
	}
	return downloadOf(result.ModelFile())
}

func downloadOf(file lab.Download, err error) (*download, error) {
	switch {
	case err != nil:
		return nil, err
	case file.IsJSON:
		return newDownload("application/json", file.Name, file.Content), nil
	}
	return newDownload(binaryType, file.Name, file.Content), nil
}
