package api

import (
	"context"
	"net/http"

	"basislab/experiments"
	"basislab/experiments/playground"
	"basislab/internal/lab"
	"basislab/internal/limiter"
)

// studyInput also chooses the input along which a comparison's fits are overlaid.
type studyInput struct {
	ByID
	Along string `query:"along"`
}

func (s *server) comparisons() {
	answer(s, route(http.MethodPost, "/datasets/{id}/comparisons", http.StatusAccepted, "compare-recipes", "Fit several recipes on the same splits, as a study"),
		func(ctx context.Context, w lab.Workspace, in *struct {
			ByID
			Body experiments.Comparison
		}) (lab.Study, error) {
			return s.lab.Compare(ctx, w, in.ID, in.Body)
		})
	answer(s, route(http.MethodPost, "/studies", http.StatusCreated, "compare-runs", "Compare finished runs that held out the same rows"),
		func(ctx context.Context, w lab.Workspace, in *struct {
			Body struct {
				RunIDs []string `json:"run_ids"`
			}
		}) (lab.Study, error) {
			return s.lab.CompareRuns(ctx, w, in.Body.RunIDs)
		})
	answer(s, route(http.MethodPut, "/studies/{id}/link", http.StatusOK, "share-comparison", "Make a comparison's read-only link"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (lab.Study, error) {
			return s.lab.ShareComparison(ctx, w, in.ID, true)
		})
	remove(s, "/studies/{id}/link", "revoke-comparison", "Revoke a comparison's link", func(ctx context.Context, w lab.Workspace, id string) error {
		_, err := s.lab.ShareComparison(ctx, w, id, false)
		return err
	})
	answer(s, keyless(route(http.MethodGet, "/shared-comparisons/{id}", http.StatusOK, "get-shared-comparison", "Get a comparison by its link's token")),
		func(ctx context.Context, _ lab.Workspace, in *studyInput) (lab.StudyReport, error) {
			return s.lab.SharedComparison(ctx, in.ID, in.Along)
		})
}

func (s *server) playground() {
	answer(s, keyless(route(http.MethodGet, "/playground", http.StatusOK, "get-playground", "Train an MLP, a GRBF and a hybrid on a formula or on points")),
		func(ctx context.Context, _ lab.Workspace, in *playground.Setup) ([]playground.Lane, error) {
			return limiter.Do(ctx, s.lab.Trainings, func() ([]playground.Lane, error) { return playground.Run(ctx, *in) })
		})
}
