package api

import (
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"basislab/internal/lab"
)

// access says who may call an operation.
type access int

const (
	// keyRequired is the zero value, so that an operation is private unless it says otherwise.
	keyRequired access = iota
	// keyOptional checks a key if one is sent, and shows more to its holder.
	keyOptional
	// keyless ignores a key.
	keyless
)

// keyScheme names the bearer key in the OpenAPI document.
const keyScheme = "key"

// security lists, as OpenAPI does, the ways in which a caller may qualify. An empty one asks for nothing.
func (a access) security() []map[string][]string {
	switch a {
	case keyless:
		return nil
	case keyOptional:
		return []map[string][]string{{keyScheme: {}}, {}}
	}
	return []map[string][]string{{keyScheme: {}}}
}

type workspaceKey struct{}

// authenticate runs before a body is read, so a stranger cannot make us store one.
func (s *server) authenticate(ctx huma.Context, next func(huma.Context)) {
	needs, _ := ctx.Operation().Metadata[accessKey].(access)
	header := ctx.Header("Authorization")
	if needs == keyless || needs == keyOptional && header == "" {
		next(ctx)
		return
	}
	w, err := s.lab.Authenticate(ctx.Context(), bearerKey(header))
	if err != nil {
		ctx.SetHeader("WWW-Authenticate", "Bearer")
		s.refuse(ctx, err)
		return
	}
	next(huma.WithValue(ctx, workspaceKey{}, w))
}

// bearerKey returns the key in an Authorization header, or nothing if the header has another scheme.
func bearerKey(header string) string {
	scheme, key, _ := strings.Cut(header, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(key)
}

// workspaceOf returns the caller's workspace, which is empty if no key was checked.
func workspaceOf(ctx context.Context) lab.Workspace {
	w, _ := ctx.Value(workspaceKey{}).(lab.Workspace)
	return w
}
