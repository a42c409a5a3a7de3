package api

import (
	"context"
	"fmt"
	"net/url"

	"github.com/danielgtaylor/huma/v2"

	"basislab/experiments/explorer"
	"basislab/internal/lab"
	"basislab/internal/limiter"
)

func (s *server) explorer() {
	answer(s, s.getEquivalence, operation{
		route:   "GET /equivalence",
		id:      "get-equivalence",
		summary: "Get a sigmoid unit's radial form",
		access:  keyless,
	})
	answer(s, s.getExplorerPart, operation{
		route:       "GET /explorer/{part}",
		id:          "get-explorer-part",
		summary:     "Get the numbers of one section of the explorer",
		description: describeExplorerQuery(),
		access:      keyless,
	})
}

// unitInput takes its numbers as text, since huma would let NaN through.
type unitInput struct {
	W     string `query:"w" required:"true" example:"3,4"`
	Theta string `query:"theta" default:"0" example:"-7"`
}

func (s *server) getEquivalence(_ context.Context, _ lab.Workspace, in *unitInput) (*explorer.Equivalence, error) {
	return explorer.NewEquivalence(in.W, in.Theta)
}

// partInput keeps the whole query, which the explorer parses itself.
type partInput struct {
	Part  string `path:"part" enum:"cut,profiles,scales,surfaces,reverse,normalisation"`
	query url.Values
}

func (in *partInput) Resolve(ctx huma.Context) []error {
	address := ctx.URL()
	in.query = address.Query()
	return nil
}

func (s *server) getExplorerPart(ctx context.Context, _ lab.Workspace, in *partInput) (*explorer.Part, error) {
	state, err := explorer.ParseState(in.query)
	if err != nil {
		return nil, err
	}
	compute := func() (*explorer.Part, error) { return explorer.Parts[in.Part](ctx, state) }
	return limiter.Do(ctx, s.lab.Explorers, compute)
}

func describeExplorerQuery() string {
	const choices = "The query takes activation (one of %v), scheme (one of %v) and normalisation (one of %v). " +
		"The parts surfaces and reverse are about the sigmoid, whatever the activation. It also takes these numbers:\n"
	text := fmt.Sprintf(choices, explorer.ActivationNames(), explorer.Schemes, explorer.Normalisations)
	for _, c := range explorer.Controls {
		text += fmt.Sprintf("\n- `%s`: %s, from %v to %v", c.Name, c.Label, c.Min, c.Max)
	}
	return text
}
