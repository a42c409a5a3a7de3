package server

import (
	"net/http"
	"strings"

	"basislab/api"
	"basislab/web"
)

// wrapper is a piece of middleware, as chi takes it.
type wrapper = func(next http.Handler) http.Handler

// around makes middleware of a function that serves a request, or hands it to next.
func around(serve func(w http.ResponseWriter, r *http.Request, next http.Handler)) wrapper {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(w, r, next) })
	}
}

// refuse answers a browser as the pages do, and a program as the API does.
func refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	if web.FromPage(r) && !strings.HasPrefix(r.URL.Path, api.Prefix+"/") {
		web.Refuse(w, r, status, message)
		return
	}
	api.WriteProblem(w, status, message)
}
