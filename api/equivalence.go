package api

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/danielgtaylor/huma/v2"

	"basislab/experiments/explorer"
	"basislab/internal/lab"
	"basislab/internal/limiter"
	"basislab/models/sphere"
	"basislab/models/table"
)

// The numbers come as text, since huma would let NaN through.
type unitInput struct {
	W     string `query:"w" required:"true" example:"3,4"`
	Theta string `query:"theta" default:"0" example:"-7"`
}

type partInput struct {
	Part  string `path:"part" enum:"cut,profiles,scales,surfaces,reverse"`
	query url.Values
}

func (in *partInput) Resolve(ctx huma.Context) []error {
	address := ctx.URL()
	in.query = address.Query()
	return nil
}

type networkForm struct {
	File   huma.FormFile `form:"file" required:"true" doc:"ONNX, plain JSON or a model file."`
	Data   huma.FormFile `form:"data" required:"false" doc:"Its table. The reading settings of an upload apply."`
	Inputs string        `form:"inputs" required:"false" doc:"The input columns in the network's order, separated by commas."`
	Target string        `form:"target" required:"false" doc:"The target column. By default, the one that the network's predictions match."`
}

func (s *server) equivalence() {
	answer(s, keyless(route(http.MethodGet, "/equivalence", http.StatusOK, "get-equivalence", "Get a sigmoid unit's radial form")),
		func(_ context.Context, _ lab.Workspace, in *unitInput) (*explorer.Equivalence, error) {
			return explorer.NewEquivalence(in.W, in.Theta)
		})
	part := keyless(route(http.MethodGet, "/explorer/{part}", http.StatusOK, "get-explorer-part", "Get the numbers of one section of the explorer"))
	part.Description = fmt.Sprintf("The query takes scheme (one of %v) and these numbers:\n", explorer.Schemes)
	for _, c := range explorer.Controls {
		part.Description += fmt.Sprintf("\n- `%s`: %s, from %v to %v", c.Name, c.Label, c.Min, c.Max)
	}
	answer(s, part, func(ctx context.Context, _ lab.Workspace, in *partInput) (*explorer.Part, error) {
		state, err := explorer.ParseState(in.query)
		if err != nil {
			return nil, err
		}
		return limiter.Do(ctx, s.lab.Explorers, func() (*explorer.Part, error) { return explorer.Parts[in.Part](ctx, state) })
	})
	answer(s, upload(route(http.MethodPost, "/imports", http.StatusAccepted, "import-network", "Import a network as a run")), s.importNetwork)
	answer(s, route(http.MethodPost, "/runs/{id}/conversions", http.StatusAccepted, "convert-run", "Convert a run's model, as a new run"),
		func(ctx context.Context, w lab.Workspace, in *struct {
			ByID
			Body sphere.Conversion
		}) (lab.Run, error) {
			return s.lab.Convert(ctx, w, in.ID, in.Body)
		})
}

func (s *server) importNetwork(ctx context.Context, w lab.Workspace, in *struct {
	RawBody huma.MultipartFormFiles[networkForm]
}) (lab.Run, error) {
	form := in.RawBody.Data()
	defer func() { _ = form.File.Close() }()
	var upload *lab.Upload
	if form.Data.IsSet {
		defer func() { _ = form.Data.Close() }()
		reading, err := table.ParseOptions(in.RawBody.Form.Value)
		if err == nil {
			upload, err = s.lab.ReadUpload(ctx, form.Data.Filename, form.Data, reading)
		}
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
