package api

import (
	"context"
	"net/http"

	"basislab/experiments/examples"
	"basislab/internal/lab"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
)

func (s *server) workspaces() {
	s.keys()
	register(s, route(http.MethodDelete, "/workspace", http.StatusNoContent, "delete-workspace", "Delete this workspace, with all its keys, tables, runs and links"),
		func(ctx context.Context, w lab.Workspace, _ *struct{}) (*struct{}, error) {
			return nil, s.lab.DeleteWorkspace(ctx, w)
		})
	answer(s, keyless(route(http.MethodGet, "/recipes", http.StatusOK, "list-recipes", "List the models and their settings")),
		func(context.Context, lab.Workspace, *struct{}) ([]*fit.Recipe, error) { return recipes.All, nil })
	answer(s, keyless(route(http.MethodGet, "/examples", http.StatusOK, "list-examples", "List the built-in tables")),
		func(context.Context, lab.Workspace, *struct{}) ([]*examples.Example, error) { return examples.All, nil })
	answer(s, route(http.MethodPost, "/examples/{id}/runs", http.StatusAccepted, "fit-example", "Fit a built-in table, by its name"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (lab.Run, error) {
			return s.lab.FitExample(ctx, w, in.ID)
		})
}
