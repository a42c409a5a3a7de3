package api

import (
	"context"
	"net/http"

	"basislab/experiments"
	"basislab/internal/lab"
)

func (s *server) studies() {
	answer(s, s.createStudy, operation{
		route:   "POST /runs/{id}/studies",
		id:      "create-study",
		summary: "Repeat a run over seeds, or race MLP starts on its table",
		status:  http.StatusAccepted,
	})
	answer(s, s.listStudies, operation{
		route:   "GET /studies",
		id:      "list-studies",
		summary: "List the studies, newest first",
	})
	answer(s, s.getStudy, operation{
		route:   "GET /studies/{id}",
		id:      "get-study",
		summary: "Get what a study has found so far",
	})
	answer(s, s.renameStudy, operation{
		route:   "PATCH /studies/{id}",
		id:      "rename-study",
		summary: "Rename a study",
	})
	answer(s, s.cancelStudy, operation{
		route:   "POST /studies/{id}/cancel",
		id:      "cancel-study",
		summary: "Stop the runs that have not ended",
	})
	remove(s, s.lab.DeleteStudy, operation{
		route:   "DELETE /studies/{id}",
		id:      "delete-study",
		summary: "Delete a study, with its runs",
	})
}

func (s *server) createStudy(ctx context.Context, w lab.Workspace, in *idAndBody[experiments.StudyPlan]) (lab.Study, error) {
	return s.lab.AddStudy(ctx, w, in.ID, in.Body)
}

func (s *server) listStudies(ctx context.Context, w lab.Workspace, in *pageInput) (lab.List[lab.Study], error) {
	return s.lab.Studies(ctx, w, lab.Page(*in))
}

// studyInput also chooses the input along which a comparison's fits are overlaid.
type studyInput struct {
	ByID
	Along string `query:"along"`
}

func (s *server) getStudy(ctx context.Context, w lab.Workspace, in *studyInput) (lab.StudyReport, error) {
	return s.lab.Study(ctx, w, in.ID, in.Along)
}

func (s *server) renameStudy(ctx context.Context, w lab.Workspace, in *idAndBody[nameBody]) (lab.Study, error) {
	return s.lab.RenameStudy(ctx, w, in.ID, in.Body.Name)
}

func (s *server) cancelStudy(ctx context.Context, w lab.Workspace, in *ByID) (lab.Study, error) {
	return s.lab.CancelStudy(ctx, w, in.ID)
}
