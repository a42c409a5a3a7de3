package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/sse"

	"basislab/experiments"
	"basislab/internal/lab"
	"basislab/internal/transport"
)

func (s *server) runs() {
	answer(s, s.createRun, operation{
		route:   "POST /runs",
		id:      "create-run",
		summary: "Queue a fit",
		status:  http.StatusAccepted,
	})
	answer(s, s.listRuns, operation{
		route:   "GET /runs",
		id:      "list-runs",
		summary: "List the runs, newest first",
	})
	answer(s, s.getRun, operation{
		route:   "GET /runs/{id}",
		id:      "get-run",
		summary: "Get a run's status, and its summary once it is done",
	})
	answer(s, s.renameRun, operation{
		route:   "PATCH /runs/{id}",
		id:      "rename-run",
		summary: "Rename a run",
	})
	answer(s, s.cancelRun, operation{
		route:   "POST /runs/{id}/cancel",
		id:      "cancel-run",
		summary: "Stop a run, unless it has ended",
	})
	answer(s, s.refitRun, operation{
		route:   "POST /runs/{id}/refits",
		id:      "refit-run",
		summary: "Queue the same fit at another size, or on every row",
		status:  http.StatusAccepted,
	})
	remove(s, s.lab.DeleteRun, operation{
		route:   "DELETE /runs/{id}",
		id:      "delete-run",
		summary: "Delete a run, with its links",
	})

	events := operation{
		route:       "GET /runs/{id}/events",
		id:          "watch-run",
		summary:     "Stream the run after each change, until it ends",
		limits:      &transport.Stream,
		middlewares: huma.Middlewares{s.requireRun},
	}
	sse.Register(s.api, events.toHuma(), map[string]any{"message": lab.Run{}}, s.watchRun)
}

type newRunBody struct {
	DatasetID string `json:"dataset_id"`
	experiments.Spec
}

func (s *server) createRun(ctx context.Context, w lab.Workspace, in *body[newRunBody]) (lab.Run, error) {
	return s.lab.Submit(ctx, w, in.Body.DatasetID, in.Body.Spec)
}

func (s *server) listRuns(ctx context.Context, w lab.Workspace, in *pageInput) (lab.List[lab.Run], error) {
	return s.lab.Runs(ctx, w, lab.Page(*in))
}

func (s *server) getRun(ctx context.Context, w lab.Workspace, in *ByID) (lab.Run, error) {
	return s.lab.Run(ctx, w, in.ID)
}

func (s *server) renameRun(ctx context.Context, w lab.Workspace, in *idAndBody[nameBody]) (lab.Run, error) {
	return s.lab.RenameRun(ctx, w, in.ID, in.Body.Name)
}

func (s *server) cancelRun(ctx context.Context, w lab.Workspace, in *ByID) (lab.Run, error) {
	return s.lab.CancelRun(ctx, w, in.ID)
}

func (s *server) refitRun(ctx context.Context, w lab.Workspace, in *idAndBody[lab.Variation]) (lab.Run, error) {
	return s.lab.Refit(ctx, w, in.ID, in.Body)
}

func (s *server) watchRun(ctx context.Context, in *ByID, send sse.Sender) {
	// The status line is gone; a client whose stream ends early asks again.
	_ = s.lab.Watch(ctx, workspaceOf(ctx), in.ID, func(run lab.Run) error { return send.Data(run) })
}

// requireRun answers 404 before a stream begins, after which it could not.
func (s *server) requireRun(ctx huma.Context, next func(huma.Context)) {
	if _, err := s.lab.Run(ctx.Context(), workspaceOf(ctx.Context()), ctx.Param("id")); err != nil {
		s.refuse(ctx, err)
		return
	}
	next(ctx)
}
