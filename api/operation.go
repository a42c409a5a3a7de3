package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"basislab/internal/lab"
	"basislab/internal/transport"
)

// operation describes one route, for the router and for the OpenAPI document.
type operation struct {
	// route is the method and the path below [Prefix], such as "GET /runs/{id}". The path's first part is its tag.
	route   string
	id      string
	summary string

	// The rest is optional. By default an operation needs a key, has ordinary limits, and answers 200.
	description string
	access      access
	limits      *transport.Limits
	status      int
	// responses describes an answer that the handler's type does not.
	responses   map[string]*huma.Response
	middlewares huma.Middlewares
}

// The keys under which huma keeps, for the middleware, an operation's access and limits.
const (
	accessKey = "access"
	limitsKey = "limits"
)

func (o operation) toHuma() huma.Operation {
	method, path, _ := strings.Cut(o.route, " ")
	op := huma.Operation{
		Method:        method,
		Path:          path,
		OperationID:   o.id,
		Summary:       o.summary,
		Description:   o.description,
		Tags:          []string{strings.Split(path, "/")[1]},
		DefaultStatus: cmp.Or(o.status, http.StatusOK),
		Security:      o.access.security(),
		Responses:     o.responses,
		Middlewares:   o.middlewares,
		Metadata:      map[string]any{accessKey: o.access},
	}
	if o.limits != nil {
		op.Metadata[limitsKey] = *o.limits
	}
	if limitsOf(&op) == transport.Upload {
		op.MaxBodyBytes = transport.Upload.BodyBytes()
		op.BodyReadTimeout = transport.Upload.ReadTime
	}
	return op
}

func limitsOf(op *huma.Operation) transport.Limits {
	if limits, ok := op.Metadata[limitsKey].(transport.Limits); ok {
		return limits
	}
	return transport.Ordinary
}

// handler does an operation's work for the caller's workspace, which is empty if the caller sent no key.
type handler[In, Out any] = func(context.Context, lab.Workspace, *In) (Out, error)

// register adds an operation whose handler returns the whole response.
func register[In, Out any](s *server, handle handler[In, *Out], op operation) {
	huma.Register(s.api, op.toHuma(), func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, workspaceOf(ctx), in)
		if err != nil {
			return nil, huma.NewError(transport.Explain(s.lab, err))
		}
		return out, nil
	})
}

// answer adds an operation whose handler returns the response's JSON body.
func answer[In, Out any](s *server, handle handler[In, Out], op operation) {
	wrapped := func(ctx context.Context, w lab.Workspace, in *In) (*body[Out], error) {
		out, err := handle(ctx, w, in)
		return &body[Out]{Body: out}, err
	}
	register(s, wrapped, op)
}

// remove adds an operation that takes an ID and answers with no content.
func remove(s *server, handle func(ctx context.Context, w lab.Workspace, id string) error, op operation) {
	wrapped := func(ctx context.Context, w lab.Workspace, in *ByID) (*nothing, error) {
		return nil, handle(ctx, w, in.ID)
	}
	op.status = http.StatusNoContent
	register(s, wrapped, op)
}

// nothing is a request or a response with no parameters and no body.
type nothing struct{}

// body is a request or a response that is JSON alone.
type body[T any] struct{ Body T }

// ByID is the input of an operation on one object.
type ByID struct {
	ID string `path:"id"`
}

// idAndBody is the input of an operation on one object that also takes JSON.
type idAndBody[T any] struct {
	ByID
	Body T
}

type nameBody struct {
	Name string `json:"name"`
}

type pageInput struct {
	After string `query:"after" doc:"The next field of the page before."`
	Limit int    `query:"limit" default:"50" minimum:"1" maximum:"500"`
}
