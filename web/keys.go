package web

import (
	"errors"

	"basislab/internal/lab"
	"basislab/web/workspace"
)

// addTicket makes a one-time link, which opens the workspace in another browser.
func (s *server) addTicket(r *request) error {
	ticket, err := s.lab.Transfer(r.Context(), r.workspace, s.key(r))
	if err != nil {
		return err
	}
	const advice = "It works once, within an hour. Whoever opens it gets this whole workspace."
	return s.showSecret(r, "One-time link", ticket.URL, advice)
}

func (s *server) addKey(r *request) error {
	key, err := s.lab.NewKey(r.Context(), r.workspace, r.FormValue("name"))
	if err != nil {
		return err
	}
	const advice = "Send it as “Authorization: Bearer KEY”. It is shown only now."
	return s.showSecret(r, "API key", key.Secret, advice)
}

func (s *server) showSecret(r *request, label, secret, advice string) error {
	keys, err := s.lab.Keys(r.Context(), r.workspace, s.key(r))
	if err != nil {
		return err
	}
	return r.render(workspace.KeysWithSecret(keys, label, secret, advice))
}

func (s *server) revokeKey(r *request) error {
	if err := s.lab.RevokeKey(r.Context(), r.workspace, r.id()); err != nil {
		return err
	}
	_, err := s.lab.Authenticate(r.Context(), s.key(r))
	revokedOwnKey := errors.Is(err, lab.ErrNoKey)
	if revokedOwnKey || !fromScript(r.Request) {
		return r.redirect("/workspace")
	}
	if err != nil {
		return err
	}
	keys, err := s.lab.Keys(r.Context(), r.workspace, s.key(r))
	if err != nil {
		return err
	}
	return r.render(workspace.KeyList(keys))
}

// confirmTicket only asks, so that a mail scanner's visit does not use the link up.
func (s *server) confirmTicket(r *request) error {
	opens, err := s.lab.PeekTicket(r.Context(), r.id())
	if err != nil {
		return err
	}
	isInvitation := opens == ""
	replacesWorkspace := r.workspace != "" && r.workspace != opens
	return r.render(workspace.TicketPage(r.URL.Path, isInvitation, replacesWorkspace))
}

func (s *server) useTicket(r *request) error {
	if err := s.enter(r, r.id()); err != nil {
		return err
	}
	return r.redirect("/workspace")
}
