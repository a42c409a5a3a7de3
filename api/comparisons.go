package api

import (
	"context"
	"net/http"

	"basislab/experiments"
	"basislab/internal/lab"
)

func (s *server) comparisons() {
	answer(s, s.compareRecipes, operation{
		route:   "POST /datasets/{id}/comparisons",
		id:      "compare-recipes",
		summary: "Fit several recipes on the same splits, as a study",
		status:  http.StatusAccepted,
	})
	answer(s, s.compareRuns, operation{
		route:   "POST /studies",
		id:      "compare-runs",
		summary: "Compare finished runs that held out the same rows",
		status:  http.StatusCreated,
	})
	answer(s, s.shareComparison, operation{
		route:   "PUT /studies/{id}/link",
		id:      "share-comparison",
		summary: "Make a comparison's read-only link",
	})
	remove(s, s.revokeComparison, operation{
		route:   "DELETE /studies/{id}/link",
		id:      "revoke-comparison",
		summary: "Revoke a comparison's link",
	})
	answer(s, s.getSharedComparison, operation{
		route:   "GET /shared-comparisons/{id}",
		id:      "get-shared-comparison",
		summary: "Get a comparison by its link's token",
		access:  keyless,
	})
}

func (s *server) compareRecipes(ctx context.Context, w lab.Workspace, in *idAndBody[experiments.Comparison]) (lab.Study, error) {
	return s.lab.Compare(ctx, w, in.ID, in.Body)
}

// compareRunsInput is an alias, so that the OpenAPI document names its body after the operation.
type compareRunsInput = struct {
	Body struct {
		RunIDs []string `json:"run_ids"`
	}
}

func (s *server) compareRuns(ctx context.Context, w lab.Workspace, in *compareRunsInput) (lab.Study, error) {
	return s.lab.CompareRuns(ctx, w, in.Body.RunIDs)
}

func (s *server) shareComparison(ctx context.Context, w lab.Workspace, in *ByID) (lab.Study, error) {
	return s.lab.ShareComparison(ctx, w, in.ID, true)
}

func (s *server) revokeComparison(ctx context.Context, w lab.Workspace, id string) error {
	_, err := s.lab.ShareComparison(ctx, w, id, false)
	return err
}

func (s *server) getSharedComparison(ctx context.Context, _ lab.Workspace, in *studyInput) (lab.StudyReport, error) {
	return s.lab.SharedComparison(ctx, in.ID, in.Along)
}
