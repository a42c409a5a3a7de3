package web

import (
	"net/http"
	"strings"

	"basislab/internal/lab"
)

func (s *server) cookieName() string { return "basislab_" + s.lab.Installation }

func (s *server) setKey(r *request, key string) {
	const longestLife = 400 * 24 * 60 * 60   // browsers allow no more
	http.SetCookie(r.response, &http.Cookie{ //nolint:gosec // Secure wherever there is https
		Name: s.cookieName(), Value: key, Path: "/", MaxAge: longestLife,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(lab.Origin(r.Context()), "https:"),
	})
}

// enter gives this browser a workspace: the ticket's, or a new one.
func (s *server) enter(r *request, ticket string) error {
	w, key, err := s.lab.Enter(r.Context(), ticket)
	if err == nil {
		r.workspace = w
		s.setKey(r, key)
	}
	return err
}

// needWorkspace starts a workspace when there is first something to keep.
func (s *server) needWorkspace(r *request) error {
	if r.workspace != "" {
		return nil
	}
	return s.enter(r, "")
}

func (s *server) mayUpload(r *request) bool { return r.workspace != "" || s.lab.IsOpen() }

func (s *server) home(r *request) error { return r.render(homePage(s.mayUpload(r))) }

func (s *server) workspace(r *request) error {
	const perPage = 30
	runs, err := s.lab.Runs(r.Context(), r.workspace, lab.Page{After: r.FormValue("runs"), Limit: perPage})
	if err != nil {
		return err
	}
	datasets, err := s.lab.Datasets(r.Context(), r.workspace, lab.Page{After: r.FormValue("datasets"), Limit: perPage})
	if err != nil {
		return err
	}
	studies, err := s.lab.Studies(r.Context(), r.workspace, lab.Page{After: r.FormValue("studies"), Limit: perPage})
	if err != nil {
		return err
	}
	if cookie, err := r.Cookie(s.cookieName()); err == nil && r.workspace != "" {
		s.setKey(r, cookie.Value) // a workspace in use never expires
	}
	return r.render(workspacePage(r.workspace, runs, studies, datasets))
}

func (s *server) transfer(r *request) error {
	ticket, err := s.lab.Transfer(r.Context(), r.workspace)
	if err != nil {
		return err
	}
	return r.render(secret("One-time link", ticket.URL, "It works once, within an hour. Whoever opens it gets this whole workspace."))
}

func (s *server) newKey(r *request) error {
	key, err := s.lab.NewKey(r.Context(), r.workspace, false)
	if err != nil {
		return err
	}
	return r.render(secret("API key", key, "Send it as “Authorization: Bearer KEY”. It is shown only now."))
}

func (s *server) deleteWorkspace(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteWorkspace(r.Context(), r.workspace))
}

// confirmTicket only asks, so that a mail scanner's visit does not use the link up.
func (s *server) confirmTicket(r *request) error {
	opens, err := s.lab.PeekTicket(r.Context(), r.id())
	if err != nil {
		return err
	}
	return r.render(ticketPage(r.URL.Path, opens == "", r.workspace != "" && r.workspace != opens))
}

func (s *server) useTicket(r *request) error { return r.redirect("/workspace", s.enter(r, r.id())) }

func (s *server) renameRun(r *request) error {
	_, err := s.lab.RenameRun(r.Context(), r.workspace, r.id(), r.FormValue("name"))
	return r.redirect("/workspace", err)
}

func (s *server) renameDataset(r *request) error {
	_, err := s.lab.ChangeDataset(r.Context(), r.workspace, r.id(), lab.DatasetChange{Name: new(r.FormValue("name"))})
	return r.redirect("/workspace", err)
}

func (s *server) deleteRun(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteRun(r.Context(), r.workspace, r.id()))
}

func (s *server) deleteDataset(r *request) error {
	return r.redirect("/workspace", s.lab.DeleteDataset(r.Context(), r.workspace, r.id()))
}
