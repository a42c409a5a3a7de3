package web

import (
	"io"
	"mime"
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"basislab/internal/lab"
)

const (
	htmlType   = "text/html; charset=utf-8"
	csvType    = "text/csv; charset=utf-8"
	binaryType = "application/octet-stream"
)

// request is one request, with the workspace that its cookie opens, if any.
//
// Its methods that answer return an error, so that a handler can end with one. A failure to write is not among those
// errors: it means that the client has left, and there is nobody to tell.
type request struct {
	*http.Request
	response  http.ResponseWriter
	workspace lab.Workspace
}

// id and format are the parts of the path that a route calls so.
func (r *request) id() string     { return chi.URLParam(r.Request, "id") }
func (r *request) format() string { return chi.URLParam(r.Request, "format") }

// isTicked reports whether a form has a checkbox or a button of that name set.
func (r *request) isTicked(field string) bool { return r.FormValue(field) != "" }

// render sends a whole component or, if it fails, nothing.
func (r *request) render(component templ.Component) error {
	page, err := templ.ToGoHTML(r.Context(), component)
	if err != nil {
		return err
	}
	r.response.Header().Set("Content-Type", htmlType)
	_, _ = r.response.Write([]byte(page))
	return nil
}

// redirect sends the browser to a page.
func (r *request) redirect(path string) error {
	if fromScript(r.Request) {
		r.response.Header().Set("HX-Redirect", path)
	} else {
		http.Redirect(r.response, r.Request, path, http.StatusSeeOther)
	}
	return nil
}

// attach makes the response a download.
func (r *request) attach(contentType, name string) {
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": name})
	r.response.Header().Set("Content-Type", contentType)
	r.response.Header().Set("Content-Disposition", disposition)
}

// send answers with a download.
func (r *request) send(contentType, name string, file []byte) error {
	r.attach(contentType, name)
	_, _ = r.response.Write(file)
	return nil
}

// stream answers with a download that is made as it is written.
func (r *request) stream(contentType, name string, write func(io.Writer) error) error {
	r.attach(contentType, name)
	_ = write(r.response)
	return nil
}
