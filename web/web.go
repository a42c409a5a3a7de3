// Package web serves the pages. Each handler decodes a request, makes a call to the lab, and renders a template.
// Forms post through htmx, so that an error appears inside the form and nothing that was typed is lost.
//
// This package holds the handlers: routes.go lists every route, request.go has what a handler works with, and each other
// file has the handlers of one subject. The templates are in the packages below, which know nothing of requests:
//
//   - ui: the layout, and the components that pages share.
//   - results: a finished run's tabs, print view and HTML file. Its doc comment says how to add a tab.
//   - progress: a run that has no result. sharing: the dialog that shares one.
//   - datacheck: the form that checks a table and starts a fit.
//   - studies: studies, comparisons and reproductions.
//   - workspace: a workspace's lists and keys.
//   - site: the home page, the import form, the explorer, the playground and the API reference.
//   - mathml and commands: a unit kind's formula, and the shell commands that repeat a run.
package web

import (
	"net/http"
	"strings"

	"basislab/internal/lab"
	"basislab/internal/transport"
	"basislab/web/ui"
)

//go:generate go tool templ generate

type server struct{ lab *lab.Lab }

// handler answers a request, or returns an error before it has written anything.
type handler func(*request) error

// serve turns a handler's error into a page or a form's message.
func (s *server) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, original *http.Request) {
		if err := s.handle(h, &request{Request: original, response: w}); err != nil {
			status, text := transport.Explain(s.lab, err)
			Refuse(w, original, status, text)
		}
	}
}

func (s *server) handle(h handler, r *request) error {
	defer r.removeUploads()
	if err := s.authenticate(r); err != nil {
		return err
	}
	return h(r)
}

// FromPage reports whether a browser made a request, to open a page or to send one of its forms.
func FromPage(r *http.Request) bool {
	return fromScript(r) || strings.Contains(r.Header.Get("Accept"), "text/html")
}

// fromScript reports whether a page's script, not the browser itself, made a request.
func fromScript(r *http.Request) bool { return r.Header.Get("HX-Request") == "true" }

// Refuse answers with a sentence for the form that made the request, or else with an error page.
func Refuse(w http.ResponseWriter, r *http.Request, status int, text string) {
	sentence := ui.Sentence(text)
	page := ui.ErrorPage(status, sentence)
	if fromScript(r) {
		w.Header().Set("HX-Retarget", "find .error")
		w.Header().Set("HX-Reswap", "innerHTML")
		page = ui.ErrorText(sentence)
	}
	w.Header().Set("Content-Type", htmlType)
	w.WriteHeader(status)
	_ = page.Render(r.Context(), w) // The client may have left.
}
