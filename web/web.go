// Package web is the pages. Each handler decodes a request, makes a call to
// the lab, and renders. Forms post through htmx, so that an error appears
// inside the form and nothing that was typed is lost.
package web

//go:generate go tool templ generate

import (
	"errors"
	"mime"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/a-h/templ"
	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"

	"basislab/internal/lab"
	"basislab/static"
)

type server struct{ lab *lab.Lab }

// request is one request, with the workspace that its cookie opens, if any.
type request struct {
	*http.Request
	response  http.ResponseWriter
	workspace lab.Workspace
}

// Mount adds the pages to a router. One of them is the reference to the API that is described.
func Mount(router chi.Router, l *lab.Lab, description *huma.OpenAPI) {
	s := &server{l}
	get := func(path string, h handler) { router.Get(path, s.serve(h)) }
	post := func(path string, h handler) { router.Post(path, s.serve(h)) }
	router.Get(static.Pattern, static.Serve)
	router.NotFound(s.serve(func(*request) error { return lab.ErrNotFound }))

	get("/", s.home)
	post("/examples/{id}", s.fitExample)
	post("/datasets", s.upload)
	get("/datasets/{id}", s.dataCheck)
	get("/datasets/{id}/file", s.datasetFile)
	post("/datasets/{id}/reading", s.changeReading)
	post("/datasets/{id}/runs", s.submit)
	post("/datasets/{id}/name", s.renameDataset)
	post("/datasets/{id}/delete", s.deleteDataset)

	get("/runs/{id}", s.run)
	get("/runs/{id}/events", s.events)
	post("/runs/{id}/cancel", s.cancel)
	post("/runs/{id}/refits", s.refit)
	post("/runs/{id}/predictions", s.predict)
	post("/runs/{id}/prediction", s.withResult(owner, predictRow))
	get("/runs/{id}/bundle", s.bundle)
	get("/runs/{id}/activations", s.activations)
	post("/s/{id}/copies", s.copyShare)
	post("/runs/{id}/name", s.renameRun)
	post("/runs/{id}/delete", s.deleteRun)
	get("/runs/{id}/shares", s.shares)
	post("/runs/{id}/shares", s.addShare)
	post("/shares/{id}/delete", s.revokeShare)
	for _, reader := range []reader{owner, previewer, dataPreviewer, holder, visitor} {
		if reader != owner {
			get(reader.pattern(), s.withResult(reader, showResult))
		}
		get(reader.pattern()+"/report", s.withResult(reader, downloadReport))
		get(reader.pattern()+"/print", s.withResult(reader, showPrint))
		get(reader.pattern()+"/export/{format}", s.withResult(reader, downloadExport))
		get(reader.pattern()+"/slice", s.withResult(reader, showSlice))
		get(reader.pattern()+"/replay", s.withResult(reader, showReplay))
		get(reader.pattern()+"/model", s.withResult(reader, downloadModel))
	}

	get("/explore", s.explore)
	get("/import", s.importForm)
	post("/imports", s.importNetwork)
	post("/runs/{id}/conversions", s.convert)
	post("/runs/{id}/studies", s.addStudy)
	get("/playground", showPlayground)
	post("/datasets/{id}/comparisons", s.compare)
	post("/studies", s.compareRuns)
	post("/studies/{id}/link", s.shareComparison)
	get("/c/{id}", s.sharedComparison)
	get("/studies/{id}", s.study)
	post("/studies/{id}/cancel", s.cancelStudy)
	post("/studies/{id}/name", s.renameStudy)
	post("/studies/{id}/delete", s.deleteStudy)

	get("/reproductions", s.reproductions)
	get("/reproductions/memo-figures", s.memoFigures)
	get("/reproductions/{id}", s.reproduction)
	get("/reproductions/{id}/table/{format}", s.reproductionTable)
	post("/reproductions/{id}/studies", s.reproduce)

	get("/reference", func(r *request) error { return r.render(referencePage(description)) })
	get("/workspace", s.workspace)
	post("/workspace/links", s.transfer)
	post("/workspace/keys", s.newKey)
	post("/workspace/delete", s.deleteWorkspace)
	get("/open/{id}", s.confirmTicket)
	post("/open/{id}", s.useTicket)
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
		status, message := s.lab.Explain(err)
		page := errorPage(status, sentence(message))
		if r.partial() {
			w.Header().Set("HX-Retarget", "find .error")
			w.Header().Set("HX-Reswap", "innerHTML")
			page = plainText(sentence(message))
		}
		w.Header().Set("Content-Type", htmlType)
		w.WriteHeader(status)
		_ = page.Render(r.Context(), w) // the client may have left
	}
}

const htmlType, csvType = "text/html; charset=utf-8", "text/csv; charset=utf-8"

func (r *request) id() string { return chi.URLParam(r.Request, "id") }

// partial reports whether a script, not the browser itself, made the request.
func (r *request) partial() bool { return r.Header.Get("HX-Request") == "true" }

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

// sentence gives a message, which is worded to follow a colon, a capital and a full stop.
func sentence(message string) string { return capital(strings.TrimSuffix(message, ".")) + "." }

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
