package api

import (
	"context"
	"net/http"

	"basislab/internal/lab"
)

func (s *server) keys() {
	answer(s, s.createLink, operation{
		route:   "POST /workspace/links",
		id:      "create-link",
		summary: "Make a one-time link that opens this workspace in a browser",
		status:  http.StatusCreated,
	})
	answer(s, s.createKey, operation{
		route:   "POST /workspace/keys",
		id:      "create-key",
		summary: "Make another key to this workspace",
		status:  http.StatusCreated,
	})
	answer(s, s.listKeys, operation{
		route:   "GET /workspace/keys",
		id:      "list-keys",
		summary: "List the keys and unused one-time links",
	})
	remove(s, s.lab.RevokeKey, operation{
		route:   "DELETE /workspace/keys/{id}",
		id:      "revoke-key",
		summary: "Revoke a one-time link, or any key but the last",
	})
}

// withKey is the input of an operation that needs to know which key the caller holds.
type withKey struct {
	Authorization string `header:"Authorization" hidden:"true"`
}

type keyNameBody struct {
	Name string `json:"name,omitempty" doc:"What the list of keys calls it."`
}

func (s *server) createLink(ctx context.Context, w lab.Workspace, in *withKey) (lab.Ticket, error) {
	return s.lab.Transfer(ctx, w, bearerKey(in.Authorization))
}

func (s *server) createKey(ctx context.Context, w lab.Workspace, in *body[*keyNameBody]) (lab.IssuedKey, error) {
	if in.Body == nil {
		in.Body = &keyNameBody{}
	}
	return s.lab.NewKey(ctx, w, in.Body.Name)
}

func (s *server) listKeys(ctx context.Context, w lab.Workspace, in *withKey) (lab.List[lab.Key], error) {
	keys, err := s.lab.Keys(ctx, w, bearerKey(in.Authorization))
	return lab.List[lab.Key]{Items: keys}, err
}
