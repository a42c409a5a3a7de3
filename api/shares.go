package api

import (
	"context"
	"net/http"

	"basislab/internal/lab"
)

func (s *server) shares() {
	answer(s, s.createShare, operation{
		route:   "POST /runs/{id}/shares",
		id:      "create-share",
		summary: "Make a read-only link",
		status:  http.StatusCreated,
	})
	answer(s, s.listShares, operation{
		route:   "GET /runs/{id}/shares",
		id:      "list-shares",
		summary: "List a run's links",
	})
	remove(s, s.revokeShare, operation{
		route:   "DELETE /shares/{id}",
		id:      "revoke-share",
		summary: "Revoke a link",
	})
	answer(s, s.copyShared, operation{
		route:   "POST /shared/{id}/copies",
		id:      "copy-shared",
		summary: "Copy a shared result to this workspace",
		status:  http.StatusCreated,
	})
}

type shareBody struct {
	IncludeData bool   `json:"include_data,omitempty" doc:"Let the reader see rows of the data."`
	View        string `json:"view,omitempty" doc:"The query string that the page opens with, such as tab=units."`
}

func (s *server) createShare(ctx context.Context, w lab.Workspace, in *idAndBody[*shareBody]) (lab.Share, error) {
	if in.Body == nil {
		in.Body = &shareBody{}
	}
	return s.lab.AddShare(ctx, w, in.ID, in.Body.IncludeData, in.Body.View)
}

func (s *server) listShares(ctx context.Context, w lab.Workspace, in *ByID) (lab.List[lab.Share], error) {
	shares, err := s.lab.Shares(ctx, w, in.ID)
	return lab.List[lab.Share]{Items: shares}, err
}

func (s *server) revokeShare(ctx context.Context, w lab.Workspace, id string) error {
	_, err := s.lab.RevokeShare(ctx, w, id)
	return err
}

func (s *server) copyShared(ctx context.Context, w lab.Workspace, in *ByID) (lab.Run, error) {
	return s.lab.CopyShare(ctx, w, in.ID)
}
