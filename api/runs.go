package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/sse"

	"basislab/experiments"
	"basislab/internal/lab"
)

type newRunBody struct {
	DatasetID string `json:"dataset_id"`
	experiments.Spec
}

type nameBody struct {
	Name string `json:"name"`
}

type renameInput struct {
	ByID
	Body nameBody
}

func (s *server) runs() {
	answer(s, route(http.MethodPost, "/runs", http.StatusAccepted, "create-run", "Queue a fit"),
		func(ctx context.Context, w lab.Workspace, in *body[newRunBody]) (lab.Run, error) {
			return s.lab.Submit(ctx, w, in.Body.DatasetID, in.Body.Spec)
		})
	answer(s, route(http.MethodGet, "/runs", http.StatusOK, "list-runs", "List the runs, newest first"),
		func(ctx context.Context, w lab.Workspace, in *pageInput) (lab.List[lab.Run], error) {
			return s.lab.Runs(ctx, w, lab.Page(*in))
		})
	answer(s, route(http.MethodGet, "/runs/{id}", http.StatusOK, "get-run", "Get a run's status, and its summary once it is done"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (lab.Run, error) { return s.lab.Run(ctx, w, in.ID) })
	answer(s, route(http.MethodPatch, "/runs/{id}", http.StatusOK, "rename-run", "Rename a run"),
		func(ctx context.Context, w lab.Workspace, in *renameInput) (lab.Run, error) {
			return s.lab.RenameRun(ctx, w, in.ID, in.Body.Name)
		})
	answer(s, route(http.MethodPost, "/runs/{id}/cancel", http.StatusOK, "cancel-run", "Stop a run, unless it has ended"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (lab.Run, error) {
			return s.lab.CancelRun(ctx, w, in.ID)
		})
	answer(s, route(http.MethodPost, "/runs/{id}/refits", http.StatusAccepted, "refit-run", "Queue the same fit at another size, or on every row"),
		func(ctx context.Context, w lab.Workspace, in *struct {
			ByID
			Body lab.Variation
		}) (lab.Run, error) {
			return s.lab.Refit(ctx, w, in.ID, in.Body)
		})
	remove(s, "/runs/{id}", "delete-run", "Delete a run, with its links", s.lab.DeleteRun)

	events := route(http.MethodGet, "/runs/{id}/events", http.StatusOK, "watch-run", "Stream the run after each change, until it ends")
	events.Middlewares = huma.Middlewares{s.requireRun}
	sse.Register(s.api, stream(events), map[string]any{"message": lab.Run{}}, func(ctx context.Context, in *ByID, send sse.Sender) {
		// The status line is gone; a client whose stream ends early asks again.
		_ = s.lab.Watch(ctx, workspaceOf(ctx), in.ID, func(run lab.Run) error { return send.Data(run) })
	})
}

// requireRun answers 404 before a stream begins, after which it could not.
func (s *server) requireRun(ctx huma.Context, next func(huma.Context)) {
	if _, err := s.lab.Run(ctx.Context(), workspaceOf(ctx.Context()), ctx.Param("id")); err != nil {
		s.refuse(ctx, err)
		return
	}
	next(ctx)
}
