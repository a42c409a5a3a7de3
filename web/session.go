package web

import (
	"errors"
	"net/http"
	"strings"

	"basislab/internal/lab"
)

// cookieSeconds is 400 days, which is the longest that browsers keep a cookie.
const cookieSeconds = 400 * 24 * 60 * 60

// cookieName differs between installations, because a browser gives one host's cookies to all its ports.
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
	http.SetCookie(r.response, &http.Cookie{ //nolint:gosec // Secure wherever there is https
		Name:     s.cookieName(),
		Value:    key,
		Path:     "/",
		MaxAge:   cookieSeconds,
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		Secure:   strings.HasPrefix(lab.Origin(r.Context()), "https:"),
	})
}

// authenticate gives the request the workspace that its key opens. Without a valid key it has none, which is no error.
func (s *server) authenticate(r *request) error {
	key := s.key(r)
	if key == "" {
		return nil
	}
	opened, err := s.lab.Authenticate(r.Context(), key)
	if errors.Is(err, lab.ErrNoKey) {
		return nil
	}
	if err != nil {
		return err
	}
	r.workspace = opened
	return nil
}

// enter gives this browser a workspace: the ticket's, or a new one.
func (s *server) enter(r *request, ticket string) error {
	entered, key, err := s.lab.EnterBrowser(r.Context(), ticket, s.key(r), browserName(r.UserAgent()))
	if err != nil {
		return err
	}
	r.workspace = entered
	s.setKey(r, key)
	return nil
}

// needWorkspace starts a workspace when there is first something to keep.
func (s *server) needWorkspace(r *request) error {
	if r.workspace != "" {
		return nil
	}
	return s.enter(r, "")
}

// mayUpload reports whether the browser has a workspace, or may start one.
func (s *server) mayUpload(r *request) bool { return r.workspace != "" || s.lab.IsOpen() }
