package api

import (
	"context"
	"net/http"

	"basislab/experiments"
	"basislab/internal/lab"
)

func (s *server) studies() {
	answer(s, route(http.MethodPost, "/runs/{id}/studies", http.StatusAccepted, "create-study", "Repeat a run over seeds, or race MLP starts on its table"),
		func(ctx context.Context, w lab.Workspace, in *struct {
			ByID
			Body experiments.StudyPlan
		}) (lab.Study, error) {
			return s.lab.AddStudy(ctx, w, in.ID, in.Body)
		})
	answer(s, route(http.MethodGet, "/studies", http.StatusOK, "list-studies", "List the studies, newest first"),
		func(ctx context.Context, w lab.Workspace, in *pageInput) (lab.List[lab.Study], error) {
			return s.lab.Studies(ctx, w, lab.Page(*in))
		})
	answer(s, route(http.MethodGet, "/studies/{id}", http.StatusOK, "get-study", "Get what a study has found so far"),
		func(ctx context.Context, w lab.Workspace, in *studyInput) (lab.StudyReport, error) {
			return s.lab.Study(ctx, w, in.ID, in.Along)
		})
	answer(s, route(http.MethodPatch, "/studies/{id}", http.StatusOK, "rename-study", "Rename a study"),
		func(ctx context.Context, w lab.Workspace, in *renameInput) (lab.Study, error) {
			return s.lab.RenameStudy(ctx, w, in.ID, in.Body.Name)
		})
	answer(s, route(http.MethodPost, "/studies/{id}/cancel", http.StatusOK, "cancel-study", "Stop the runs that have not ended"),
		func(ctx context.Context, w lab.Workspace, in *ByID) (lab.Study, error) {
			return s.lab.CancelStudy(ctx, w, in.ID)
		})
	remove(s, "/studies/{id}", "delete-study", "Delete a study, with its runs", s.lab.DeleteStudy)
}
