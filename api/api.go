// Package api is the JSON interface. Each operation decodes, makes one call to
// the lab, and encodes. Errors are RFC 9457 problems.
package api

import (
	"context"
	"mime"
	"net/http"
	"strings"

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
	config := huma.DefaultConfig("Basis Lab", experiments.Version())
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/openapi", "", "", nil
	config.Servers = []*huma.Server{{URL: Prefix}}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer", Description: "A workspace's key."}}
	config.Components.Schemas = newRegistry()
	config.Transformers = append(config.Transformers, wordValidation)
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
		s := &server{l, humachi.New(r, config)}
		s.api.UseMiddleware(s.authenticate, removeUploads, s.receiveUpload)
		s.workspaces()
		s.datasets()
		s.runs()
		s.results()
		s.equivalence()
		s.studies()
		s.comparisons()
		s.playground()
		s.reproductions()
	})
	return config.OpenAPI
}

// route describes an operation that needs a workspace's key.
func route(method, path string, status int, id, summary string) huma.Operation {
	return huma.Operation{Tags: []string{strings.Split(path, "/")[1]}, Method: method, Path: path, DefaultStatus: status, OperationID: id, Summary: summary, Security: []map[string][]string{{"key": {}}}}
}

func keyless(op huma.Operation) huma.Operation {
	op.Security = nil
	return op
}

// anyone marks an operation that takes a key, and needs none.
func anyone(op huma.Operation) huma.Operation {
	op.Security = append(op.Security, map[string][]string{})
	return op
}

// limitsKey is where an operation's metadata holds its [transport.Limits].
const limitsKey = "limits"

func limitsOf(op *huma.Operation) transport.Limits {
	if limits, ok := op.Metadata[limitsKey].(transport.Limits); ok {
		return limits
	}
	return transport.Ordinary
}

// upload marks an operation that takes a file.
func upload(op huma.Operation) huma.Operation {
	op.Metadata = map[string]any{limitsKey: transport.Upload}
	op.MaxBodyBytes = transport.Upload.BodyBytes()
	op.BodyReadTimeout = transport.Upload.ReadTime
	return op
}

// stream marks an operation that goes on sending events.
func stream(op huma.Operation) huma.Operation {
	op.Metadata = map[string]any{limitsKey: transport.Stream}
	return op
}

type workspaceKey struct{}

// authenticate runs before a body is read, so a stranger cannot make us store one.
func (s *server) authenticate(ctx huma.Context, next func(huma.Context)) {
	if security := ctx.Operation().Security; security == nil || len(security) > 1 && ctx.Header("Authorization") == "" {
		next(ctx)
		return
	}
	scheme, key, _ := strings.Cut(ctx.Header("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		key = ""
	}
	w, err := s.lab.Authenticate(ctx.Context(), strings.TrimSpace(key))
	if err != nil {
		ctx.SetHeader("WWW-Authenticate", "Bearer")
		s.refuse(ctx, err)
		return
	}
	next(huma.WithValue(ctx, workspaceKey{}, w))
}

func (s *server) refuse(ctx huma.Context, err error) {
	status, message := transport.Explain(s.lab, err)
	_ = huma.WriteErr(s.api, ctx, status, message) // the client may have left
}

// removeUploads deletes the temporary files that huma leaves behind.
func removeUploads(ctx huma.Context, next func(huma.Context)) {
	request, _ := humachi.Unwrap(ctx)
	defer func() {
		if request.MultipartForm != nil {
			_ = request.MultipartForm.RemoveAll()
		}
	}()
	next(ctx)
}

func workspaceOf(ctx context.Context) lab.Workspace {
	w, _ := ctx.Value(workspaceKey{}).(lab.Workspace)
	return w
}

// register adds an operation whose handler returns the whole response.
func register[In, Out any](s *server, op huma.Operation, handle func(context.Context, lab.Workspace, *In) (*Out, error)) {
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, workspaceOf(ctx), in)
		if err != nil {
			return nil, huma.NewError(transport.Explain(s.lab, err))
		}
		return out, nil
	})
}

type body[T any] struct{ Body T }

// answer adds an operation whose handler returns the response's JSON body.
func answer[In, Out any](s *server, op huma.Operation, handle func(context.Context, lab.Workspace, *In) (Out, error)) {
	register(s, op, func(ctx context.Context, w lab.Workspace, in *In) (*body[Out], error) {
		out, err := handle(ctx, w, in)
		return &body[Out]{out}, err
	})
}

// remove adds a DELETE operation.
func remove(s *server, path, id, summary string, handle func(context.Context, lab.Workspace, string) error) {
	register(s, route(http.MethodDelete, path, http.StatusNoContent, id, summary), func(ctx context.Context, w lab.Workspace, in *ByID) (*struct{}, error) {
		return nil, handle(ctx, w, in.ID)
	})
}

// ByID is the input of an operation on one object.
type ByID struct {
	ID string `path:"id"`
}

type pageInput struct {
	After string `query:"after" doc:"The next field of the page before."`
	Limit int    `query:"limit" default:"50" minimum:"1" maximum:"500"`
}

type download struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func newDownload(contentType, name string, content []byte) *download {
	return &download{contentType, mime.FormatMediaType("attachment", map[string]string{"filename": name}), content}
}
