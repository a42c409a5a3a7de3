package api

import (
	"errors"
	"net/http"

	"basislab/internal/transport"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
)

// receiveUpload reads an upload's form before huma does, which would call every failure the client's, a full disk too.
func (s *server) receiveUpload(ctx huma.Context, next func(huma.Context)) {
	if limitsOf(ctx.Operation()) == transport.Upload {
		request, _ := humachi.Unwrap(ctx)
		err := request.ParseMultipartForm(humachi.MultipartMaxMemory)
		if err != nil && !errors.Is(err, http.ErrNotMultipart) {
			s.refuse(ctx, transport.BrokenUpload(err))
			return
		}
	}
	next(ctx)
}
