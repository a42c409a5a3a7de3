package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"basislab/internal/lab"
	"basislab/internal/transport"
	"basislab/models/sphere"
	"basislab/models/table"
)

// networks adds the operations that make a run from a network that exists already.
func (s *server) networks() {
	answer(s, s.importNetwork, operation{
		route:   "POST /imports",
		id:      "import-network",
		summary: "Import a network as a run",
		limits:  &transport.Upload,
		status:  http.StatusAccepted,
	})
	answer(s, s.convertRun, operation{
		route:   "POST /runs/{id}/conversions",
		id:      "convert-run",
		summary: "Convert a run's model, as a new run",
		status:  http.StatusAccepted,
	})
}

type networkForm struct {
	File   huma.FormFile `form:"file" required:"true" doc:"ONNX, plain JSON, a model file or a captured block."`
	Data   huma.FormFile `form:"data" required:"false" doc:"Its table. The reading settings of an upload apply."`
	Inputs string        `form:"inputs" required:"false" doc:"The input columns in the network's order, separated by commas."`
	Target string        `form:"target" required:"false" doc:"The target column, or none. By default, the one that the network's predictions match."`
}

type importInput struct {
	RawBody huma.MultipartFormFiles[networkForm]
}

func (s *server) importNetwork(ctx context.Context, w lab.Workspace, in *importInput) (lab.Run, error) {
	form := in.RawBody.Data()
	defer func() { _ = form.File.Close() }()
	var upload *lab.Upload
	if form.Data.IsSet {
		defer func() { _ = form.Data.Close() }()
		reading, err := table.ParseOptions(in.RawBody.Form.Value)
		if err != nil {
			return lab.Run{}, err
		}
		upload, err = s.lab.ReadUpload(ctx, form.Data.Filename, form.Data, reading)
		if err != nil {
			return lab.Run{}, err
		}
	}
	network, err := s.lab.ReadNetwork(ctx, form.File.Filename, form.File, upload, form.Inputs, form.Target)
	if err != nil {
		return lab.Run{}, err
	}
	return s.lab.AddNetwork(ctx, w, network)
}

func (s *server) convertRun(ctx context.Context, w lab.Workspace, in *idAndBody[sphere.Conversion]) (lab.Run, error) {
	return s.lab.Convert(ctx, w, in.ID, in.Body)
}
