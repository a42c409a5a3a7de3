package web

import (
	"net/http"

	"basislab/internal/lab"
	"basislab/web/progress"
)

// following reports whether live.js made the request.
func (r *request) following() bool { return r.Header.Get("Live-Update") == "true" }

// showProgress shows a run that has no result. Once a run has ended, live.js is only told to reload, so that the result
// is not computed twice.
func showProgress(r *request, run lab.Run) error {
	if r.following() && run.Status.Ended() {
		r.response.WriteHeader(http.StatusResetContent)
		return nil
	}
	return r.render(progress.Page(run))
}
