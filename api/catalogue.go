package api

import (
	"context"
	"net/http"

	"basislab/experiments/examples"
	"basislab/internal/lab"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
)

// catalogue adds the operations on what is built in.
func (s *server) catalogue() {
	answer(s, s.listRecipes, operation{
		route:   "GET /recipes",
		id:      "list-recipes",
		summary: "List the models and their settings",
		access:  keyless,
	})
	answer(s, s.listExamples, operation{
		route:   "GET /examples",
		id:      "list-examples",
		summary: "List the built-in tables",
		access:  keyless,
	})
	answer(s, s.fitExample, operation{
		route:   "POST /examples/{id}/runs",
		id:      "fit-example",
		summary: "Fit a built-in table, or import the network digits or opticks, by its name",
		status:  http.StatusAccepted,
	})
}

func (s *server) listRecipes(context.Context, lab.Workspace, *nothing) ([]*fit.Recipe, error) {
	return recipes.All, nil
}

func (s *server) listExamples(context.Context, lab.Workspace, *nothing) ([]*examples.Example, error) {
	return examples.All, nil
}

func (s *server) fitExample(ctx context.Context, w lab.Workspace, in *ByID) (lab.Run, error) {
	return s.lab.FitExample(ctx, w, in.ID)
}
