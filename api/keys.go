package api

import (
	"context"
	"net/http"
	"strings"

	"basislab/internal/lab"
)

type keyBody struct {
	Key string `json:"key" doc:"Send it as Authorization: Bearer KEY. It is shown only once."`
}

type ticketBody struct {
	Ticket string `json:"ticket,omitempty" doc:"The last part of an invitation or a one-time link."`
}

type keyNameBody struct {
	Name string `json:"name,omitempty" doc:"What the list of keys calls it."`
}

// withKey is the input of an operation that needs to know which key the caller holds.
type withKey struct {
	Authorization string `header:"Authorization" hidden:"true"`
}

func (in *withKey) key() string {
	_, key, _ := strings.Cut(in.Authorization, " ")
	return strings.TrimSpace(key)
}

func (s *server) keys() {
	answer(s, keyless(route(http.MethodPost, "/workspaces", http.StatusCreated, "create-workspace", "Start a workspace")),
		func(ctx context.Context, _ lab.Workspace, in *body[*ticketBody]) (keyBody, error) {
			if in.Body == nil {
				in.Body = &ticketBody{}
			}
			_, key, err := s.lab.Enter(ctx, in.Body.Ticket)
			return keyBody{key}, err
		})
	answer(s, route(http.MethodPost, "/workspace/links", http.StatusCreated, "create-link",
		"Make a one-time link that opens this workspace in a browser"),
		func(ctx context.Context, w lab.Workspace, in *withKey) (lab.Ticket, error) {
			return s.lab.Transfer(ctx, w, in.key())
		})
	answer(s, route(http.MethodPost, "/workspace/keys", http.StatusCreated, "create-key", "Make another key to this workspace"),
		func(ctx context.Context, w lab.Workspace, in *body[*keyNameBody]) (lab.IssuedKey, error) {
			if in.Body == nil {
				return s.lab.NewKey(ctx, w, "")
			}
			return s.lab.NewKey(ctx, w, in.Body.Name)
		})
	answer(s, route(http.MethodGet, "/workspace/keys", http.StatusOK, "list-keys", "List the keys and unused one-time links"),
		func(ctx context.Context, w lab.Workspace, in *withKey) (lab.List[lab.Key], error) {
			keys, err := s.lab.Keys(ctx, w, in.key())
			return lab.List[lab.Key]{Items: keys}, err
		})
	remove(s, "/workspace/keys/{id}", "revoke-key", "Revoke a one-time link, or any key but the last", s.lab.RevokeKey)
}
