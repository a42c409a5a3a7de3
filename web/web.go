// Package web is the pages. Each handler decodes a request, makes a call to
// the lab, and renders. Forms post through htmx, so that an error appears
// inside the form and nothing that was typed is lost.
package web

import (
	"errors"
	"mime"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"basislab/internal/lab"
	"basislab/internal/transport"
	"basislab/web/ui"
)

//go:generate go tool templ generate

type server struct{ lab *lab.Lab }

// request is one request, with the workspace that its cookie opens, if any.
type request struct {
	*http.Request
	response  http.ResponseWriter
	workspace lab.Workspace
}

type handler func(*request) error

// serve finds the workspace, and turns an error into a page or a form's message.
func (s *server) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, original *http.Request) {
		r := &request{Request: original, response: w}
		var err error
		if cookie, absent := r.Cookie(s.cookieName()); absent == nil {
			if r.workspace, err = s.lab.Authenticate(r.Context(), cookie.Value); errors.Is(err, lab.ErrNoKey) {
				err = nil
			}
		}
		if err == nil {
			err = h(r)
		}
		if r.MultipartForm != nil {
			_ = r.MultipartForm.RemoveAll()
		}
		if err == nil {
			return
		}
		status, message := transport.Explain(s.lab, err)
		Refuse(w, original, status, message)
	}
}

// FromPage reports whether a browser made a request, to open a page or to send one of its forms.
func FromPage(r *http.Request) bool {
	return fromScript(r) || strings.Contains(r.Header.Get("Accept"), "text/html")
}

func fromScript(r *http.Request) bool { return r.Header.Get("HX-Request") == "true" }

// Refuse answers with a sentence for the form that made the request, or else with an error page.
func Refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	page := ui.ErrorPage(status, ui.Sentence(message))
	if fromScript(r) {
		w.Header().Set("HX-Retarget", "find .error")
		w.Header().Set("HX-Reswap", "innerHTML")
		page = ui.ErrorText(ui.Sentence(message))
	}
	w.Header().Set("Content-Type", htmlType)
	w.WriteHeader(status)
	_ = page.Render(r.Context(), w) // the client may have left
}

const htmlType, csvType = "text/html; charset=utf-8", "text/csv; charset=utf-8"

func (r *request) id() string { return chi.URLParam(r.Request, "id") }

// partial reports whether a script, not the browser itself, made the request.
func (r *request) partial() bool { return fromScript(r.Request) }

// render sends a whole component or, if it fails, nothing.
func (r *request) render(c templ.Component) error {
	html, err := templ.ToGoHTML(r.Context(), c)
	if err == nil {
		r.response.Header().Set("Content-Type", htmlType)
		_, _ = r.response.Write([]byte(html)) // the client may have left
	}
	return err
}

// redirect sends the browser to a page, unless the step before it failed.
func (r *request) redirect(path string, err error) error {
	switch {
	case err != nil:
	case r.partial():
		r.response.Header().Set("HX-Redirect", path)
	default:
		http.Redirect(r.response, r.Request, path, http.StatusSeeOther)
	}
	return err
}

// attach makes the response a download.
func (r *request) attach(contentType, name string) {
	r.response.Header().Set("Content-Type", contentType)
	r.response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

// send answers with a download.
func (r *request) send(contentType, name string, file []byte) {
	r.attach(contentType, name)
	_, _ = r.response.Write(file) // the client may have left
}
