package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"basislab/experiments/papers"
	"basislab/internal/lab"
	"basislab/internal/limiter"
	"basislab/internal/transport"
)

func (s *server) reproductions() {
	answer(s, s.listReproductions, operation{
		route:   "GET /reproductions",
		id:      "list-reproductions",
		summary: "List the published tables, with their protocols",
		access:  keyOptional,
	})
	answer(s, s.getReproduction, operation{
		route:   "GET /reproductions/{id}",
		id:      "get-reproduction",
		summary: "Get a published table beside ours, by its name",
		access:  keyOptional,
	})
	register(s, s.getReproductionTable, operation{
		route:   "GET /reproductions/{id}/table",
		id:      "get-reproduction-table",
		summary: "Download that table",
		access:  keyOptional,
	})
	answer(s, s.reproduce, operation{
		route:       "POST /reproductions/{id}/studies",
		id:          "reproduce",
		summary:     "Queue a reproduction's fits",
		description: "Send each outside table as a multipart file, in a field named after its source.",
		limits:      &transport.Upload,
		status:      http.StatusAccepted,
	})
	answer(s, s.getMemoFigures, operation{
		route:   "GET /memo-figures",
		id:      "get-memo-figures",
		summary: "Get the memo's figures 9 to 14",
		access:  keyless,
	})
}

func (s *server) listReproductions(ctx context.Context, w lab.Workspace, _ *nothing) ([]lab.Reproduction, error) {
	return s.lab.Reproductions(ctx, w)
}

// ReproductionChoice names a reproduction, and may choose among the workspace's runs of it.
type ReproductionChoice struct {
	ByID
	Study string `query:"study" doc:"The ID of one of the workspace's studies of this name. By default, its latest."`
}

func (s *server) getReproduction(ctx context.Context, w lab.Workspace, in *ReproductionChoice) (lab.Reproduction, error) {
	return s.lab.Reproduction(ctx, w, in.ID, in.Study)
}

type reproductionTableInput struct {
	ReproductionChoice
	Format string `query:"format" default:"csv" enum:"csv,tex"`
}

func (s *server) getReproductionTable(ctx context.Context, w lab.Workspace, in *reproductionTableInput) (*download, error) {
	r, err := s.lab.Reproduction(ctx, w, in.ID, in.Study)
	if err != nil {
		return nil, err
	}
	write := papers.Formats[in.Format]
	return newDownload(binaryType, r.Name+"."+in.Format, write(r.Report)), nil
}

// reproduceInput keeps the request, since the names of its files depend on the reproduction.
type reproduceInput struct {
	ByID
	Quick bool `query:"quick" doc:"Fewer repeats, and not the largest tables."`
	form  *http.Request
}

func (in *reproduceInput) Resolve(ctx huma.Context) []error {
	in.form, _ = humachi.Unwrap(ctx)
	return nil
}

func (s *server) reproduce(ctx context.Context, w lab.Workspace, in *reproduceInput) (lab.Reproduction, error) {
	plan, err := s.lab.PlanReproduction(ctx, in.ID, in.Quick, transport.FormFiles(in.form))
	if err != nil {
		return lab.Reproduction{}, err
	}
	return s.lab.Reproduce(ctx, w, plan)
}

func (s *server) getMemoFigures(ctx context.Context, _ lab.Workspace, in *papers.MemoView) ([]papers.Figure, error) {
	train := func() ([]papers.Figure, error) { return papers.MemoFigures(ctx, *in) }
	return limiter.Do(ctx, s.lab.Trainings, train)
}
