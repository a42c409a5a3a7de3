package api

import (
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"basislab/experiments"
	"basislab/models/fit"
)

// newRegistry describes to OpenAPI the types whose JSON their Go type does not show.
func newRegistry() huma.Registry {
	registry := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	registry.RegisterTypeAlias(reflect.TypeFor[experiments.Float](), reflect.TypeFor[nullableNumber]())
	registry.RegisterTypeAlias(reflect.TypeFor[fit.Settings](), reflect.TypeFor[recipeSettings]())
	return registry
}

type nullableNumber float64

func (nullableNumber) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeNumber, Nullable: true}
}

// recipeSettings lists every recipe's settings. The recipe checks their
// values, so that each interface gives the same message.
type recipeSettings map[string]any

func (recipeSettings) Schema(huma.Registry) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}, AdditionalProperties: true}
	for _, recipe := range fit.Recipes {
		for _, setting := range recipe.Settings {
			schema.Properties[setting.Name] = &huma.Schema{Type: huma.TypeInteger, Description: setting.Help}
		}
	}
	return schema
}

// WriteProblem answers with an RFC 9457 problem, for a request that reaches no operation.
func WriteProblem(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, detail)) // the client may have left
}
