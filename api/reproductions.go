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

type reproduceInput struct {
	ByID
	Quick bool `query:"quick" doc:"Fewer repeats, and not the largest tables."`
	form  *http.Request
}

func (in *reproduceInput) Resolve(ctx huma.Context) []error {
	in.form, _ = humachi.Unwrap(ctx)
	return nil
}

// ReproductionChoice names a reproduction, and may choose among the workspace's runs of it.
type ReproductionChoice struct {
	ByID
	Study string `query:"study" doc:"The ID of one of the workspace's studies of this name. By default, its latest."`
}

func (s *server) reproductions() {
	answer(s, anyone(route(http.MethodGet, "/reproductions", http.StatusOK, "list-reproductions", "List the published tables, with their protocols")),
		func(ctx context.Context, w lab.Workspace, _ *struct{}) ([]lab.Reproduction, error) {
			return s.lab.Reproductions(ctx, w)
		})
	answer(s, anyone(route(http.MethodGet, "/reproductions/{id}", http.StatusOK, "get-reproduction", "Get a published table beside ours, by its name")),
		func(ctx context.Context, w lab.Workspace, in *ReproductionChoice) (lab.Reproduction, error) {
			return s.lab.Reproduction(ctx, w, in.ID, in.Study)
		})
	register(s, anyone(route(http.MethodGet, "/reproductions/{id}/table", http.StatusOK, "get-reproduction-table", "Download that table")),
		func(ctx context.Context, w lab.Workspace, in *struct {
			ReproductionChoice
			Format string `query:"format" default:"csv" enum:"csv,tex"`
		}) (*download, error) {
			r, err := s.lab.Reproduction(ctx, w, in.ID, in.Study)
			if err != nil {
				return nil, err
			}
			return newDownload("application/octet-stream", r.Name+"."+in.Format, papers.Formats[in.Format](r.Report)), nil
		})
	start := upload(route(http.MethodPost, "/reproductions/{id}/studies", http.StatusAccepted, "reproduce", "Queue a reproduction's fits"))
	start.Description = "Send each outside table as a multipart file, in a field named after its source."
	answer(s, start, func(ctx context.Context, w lab.Workspace, in *reproduceInput) (lab.Reproduction, error) {
		plan, err := s.lab.PlanReproduction(ctx, in.ID, in.Quick, transport.FormFiles(in.form))
		if err != nil {
			return lab.Reproduction{}, err
		}
		return s.lab.Reproduce(ctx, w, plan)
	})
	answer(s, keyless(route(http.MethodGet, "/memo-figures", http.StatusOK, "get-memo-figures", "Get the memo's figures 9 to 14")),
		func(ctx context.Context, _ lab.Workspace, in *papers.MemoView) ([]papers.Figure, error) {
			return limiter.Do(ctx, s.lab.Trainings, func() ([]papers.Figure, error) { return papers.MemoFigures(ctx, *in) })
		})
}
