// Package api is the JSON interface. Each operation decodes, makes one call to the lab, and encodes.
// Errors are RFC 9457 problems.
//
// Most files hold the operations on one sort of object: first a method that lists them, then their inputs and handlers.
// Those in views.go come from the registry of tabs. The rest is shared:
//
//   - operation.go: how an operation is described and added
//   - access.go: who needs a key
//   - uploads.go: multipart forms
//   - schema.go: the types whose JSON the OpenAPI document cannot read from Go
//   - problems.go: refusals
package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"basislab/experiments"
	"basislab/internal/lab"
	"basislab/internal/transport"
)

// Prefix is the start of every path of the API.
const Prefix = "/api/v1"

type server struct {
	lab *lab.Lab
	api huma.API
}

// Mount adds the API to a router, and returns its description.
func Mount(router *transport.Router, l *lab.Lab) *huma.OpenAPI {
	config := newConfig()
	config.OnAddOperation = append(config.OnAddOperation, func(_ *huma.OpenAPI, op *huma.Operation) {
		router.SetLimits(op.Method, Prefix+op.Path, limitsOf(op))
	})
	router.Route(Prefix, func(r chi.Router) {
		r.NotFound(func(w http.ResponseWriter, _ *http.Request) {
			WriteProblem(w, http.StatusNotFound, "the API has no such path; "+Prefix+"/openapi.json lists them")
		})
		r.MethodNotAllowed(func(w http.ResponseWriter, _ *http.Request) {
			WriteProblem(w, http.StatusMethodNotAllowed, "this path does not take that method")
		})
		s := &server{lab: l, api: humachi.New(r, config)}
		s.api.UseMiddleware(s.authenticate, removeUploads, s.receiveUpload)
		s.workspaces()
		s.keys()
		s.catalogue()
		s.datasets()
		s.runs()
		s.views()
		s.downloads()
		s.shares()
		s.networks()
		s.studies()
		s.comparisons()
		s.explorer()
		s.playground()
		s.reproductions()
	})
	return config.OpenAPI
}

func newConfig() huma.Config {
	config := huma.DefaultConfig("Basis Lab", experiments.Version())
	config.OpenAPIPath = "/openapi"
	config.Servers = []*huma.Server{{URL: Prefix}}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		keyScheme: {Type: "http", Scheme: "bearer", Description: "A workspace's key."},
	}
	config.Components.Schemas = newRegistry()
	config.Transformers = append(config.Transformers, wordValidation)

	// huma's reference page loads scripts from another host, so package web has its own.
	config.DocsPath = ""
	// These would serve each schema at a path of its own, and add a link to it to every answer.
	config.SchemasPath = ""
	config.CreateHooks = nil
	return config
}
