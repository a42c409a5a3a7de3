package api

import (
	"context"
	"net/http"

	"basislab/internal/lab"
)

func (s *server) workspaces() {
	answer(s, s.createWorkspace, operation{
		route:   "POST /workspaces",
		id:      "create-workspace",
		summary: "Start a workspace",
		access:  keyless,
		status:  http.StatusCreated,
	})
	register(s, s.deleteWorkspace, operation{
		route:   "DELETE /workspace",
		id:      "delete-workspace",
		summary: "Delete this workspace, with all its keys, tables, runs and links",
		status:  http.StatusNoContent,
	})
}

type keyBody struct {
	Key string `json:"key" doc:"Send it as Authorization: Bearer KEY. It is shown only once."`
}

type ticketBody struct {
	Ticket string `json:"ticket,omitempty" doc:"The last part of an invitation or a one-time link."`
}

func (s *server) createWorkspace(ctx context.Context, _ lab.Workspace, in *body[*ticketBody]) (keyBody, error) {
	if in.Body == nil {
		in.Body = &ticketBody{}
	}
	_, key, err := s.lab.Enter(ctx, in.Body.Ticket)
	return keyBody{Key: key}, err
}

func (s *server) deleteWorkspace(ctx context.Context, w lab.Workspace, _ *nothing) (*nothing, error) {
	return nil, s.lab.DeleteWorkspace(ctx, w)
}
