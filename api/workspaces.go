package api

import (
	"context"
	"net/http"

	"basislab/experiments/examples"
	"basislab/internal/lab"
	"basislab/models/fit"
)

type keyBody struct {
	Key string `json:"key" doc:"Send it as Authorization: Bearer KEY. It is shown only once."`
}

type ticketBody struct {
	Ticket string `json:"ticket,omitempty" doc:"The last part of an invitation or a one-time link."`
}

func (s *server) workspaces() {
	answer(s, keyless(route(http.MethodPost, "/workspaces", http.StatusCreated, "create-workspace", "Start a workspace")),
		func(ctx context.Context, _ lab.Workspace, in *body[*ticketBody]) (keyBody, error) {
			if in.Body == nil {
				in.Body = &ticketBody{}
			}
			_, key, err := s.lab.Enter(ctx, in.Body.Ticket)
			return keyBody{key}, err
		})
	answer(s, route(http.MethodPost, "/workspace/links", http.StatusCreated, "create-link", "Make a one-time link that opens this workspace in a browser"),
		func(ctx context.Context, w lab.Workspace, _ *struct{}) (lab.Ticket, error) {
			return s.lab.Transfer(ctx, w)
		})
	answer(s, route(http.MethodPost, "/workspace/keys", http.StatusCreated, "create-key", "Make another key to this workspace"),
		func(ctx context.Context, w lab.Workspace, _ *struct{}) (keyBody, error) {
			key, err := s.lab.NewKey(ctx, w, false)
			return keyBody{key}, err
		})
	register(s, route(http.MethodDelete, "/workspace", http.StatusNoContent, "delete-workspace", "Delete this workspace, with all its keys, tables, runs and links"),
		func(ctx context.Context, w lab.Workspace, _ *struct{}) (*struct{}, error) {
			return nil, s.lab.DeleteWorkspace(ctx, w)
		})
	answer(s, keyless(route(http.MethodGet, "/recipes", http.StatusOK, "list-recipes", "List the models and their settings")),
		func(context.Context, lab.Workspace, *struct{}) ([]*fit.Recipe, error) { return fit.Recipes, nil })
	answer(s, keyless(route(http.MethodGet, "/examples", http.StatusOK, "list-examples", "List the built-in tables")),
		func(context.Context, lab.Workspace, *struct{}) ([]*examples.Example, error) { return examples.All, nil })
	answer(s, route(http.MethodPost, "/examples/{id}/runs", http.StatusAccepted, "fit-example", "Fit a built-in table, by its name"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (lab.Run, error) {
			return s.lab.FitExample(ctx, w, in.ID)
		})
}
