package web

import (
	"errors"
	"net/http"
	"strings"

	"basislab/internal/lab"
	"basislab/web/workspace"
)

func (s *server) cookieName() string { return "basislab_" + s.lab.Installation }

// key returns the key that the browser sent, which may be empty or revoked.
func (s *server) key(r *request) string {
	cookie, err := r.Cookie(s.cookieName())
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (s *server) setKey(r *request, key string) {
	const longestLife = 400 * 24 * 60 * 60   // browsers allow no more
	http.SetCookie(r.response, &http.Cookie{ //nolint:gosec // Secure wherever there is https
		Name: s.cookieName(), Value: key, Path: "/", MaxAge: longestLife,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(lab.Origin(r.Context()), "https:"),
	})
}

// enter gives this browser a workspace: the ticket's, or a new one.
func (s *server) enter(r *request, ticket string) error {
	w, key, err := s.lab.EnterBrowser(r.Context(), ticket, s.key(r), browserName(r.UserAgent()))
	if err != nil {
		return err
	}
	r.workspace = w
	s.setKey(r, key)
	return nil
}

// agentMark is a part of a User-Agent header, with what it stands for.
type agentMark struct{ part, name string }

// The first match counts, since Edge also claims to be Chrome, Chrome to be Safari, and Android to be Linux.
var (
	browserMarks = []agentMark{
		{"Firefox/", "Firefox"}, {"FxiOS/", "Firefox"}, {"Edg", "Edge"}, {"OPR/", "Opera"},
		{"Chrome/", "Chrome"}, {"CriOS/", "Chrome"}, {"Safari/", "Safari"},
	}
	systemMarks = []agentMark{
		{"Android", "Android"}, {"iPhone", "iOS"}, {"iPad", "iOS"}, {"Windows", "Windows"},
		{"Macintosh", "macOS"}, {"CrOS", "ChromeOS"}, {"Linux", "Linux"},
	}
)

// browserName gives "Firefox on Linux", or as much of that as is known. Nothing else of the header is stored.
func browserName(userAgent string) string {
	var names []string
	for _, marks := range [][]agentMark{browserMarks, systemMarks} {
		for _, mark := range marks {
			if strings.Contains(userAgent, mark.part) {
				names = append(names, mark.name)
				break
			}
		}
	}
	return strings.Join(names, " on ")
}

func (s *server) transfer(r *request) error {
	ticket, err := s.lab.Transfer(r.Context(), r.workspace, s.key(r))
	if err != nil {
		return err
	}
	return s.showSecret(r, "One-time link", ticket.URL, "It works once, within an hour. Whoever opens it gets this whole workspace.")
}

func (s *server) newKey(r *request) error {
	key, err := s.lab.NewKey(r.Context(), r.workspace, r.FormValue("name"))
	if err != nil {
		return err
	}
	return s.showSecret(r, "API key", key.Secret, "Send it as “Authorization: Bearer KEY”. It is shown only now.")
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
	if errors.Is(err, lab.ErrNoKey) || !r.partial() { // the browser may have revoked its own key
		return r.redirect("/workspace", nil)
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
	return r.render(workspace.TicketPage(r.URL.Path, opens == "", r.workspace != "" && r.workspace != opens))
}

func (s *server) useTicket(r *request) error { return r.redirect("/workspace", s.enter(r, r.id())) }
