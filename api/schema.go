package api

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"basislab/experiments"
	"basislab/models/fit"
	"basislab/models/fit/recipes"
)

// newRegistry describes to OpenAPI the types whose JSON their Go type does not show.
func newRegistry() huma.Registry {
	registry := huma.NewMapRegistry("#/components/schemas/", schemaName)
	registry.RegisterTypeAlias(reflect.TypeFor[experiments.Float](), reflect.TypeFor[nullableNumber]())
	registry.RegisterTypeAlias(reflect.TypeFor[fit.Settings](), reflect.TypeFor[recipeSettings]())
	return registry
}

// schemaName sets the plots' types apart from the stored objects of the same name.
func schemaName(t reflect.Type, hint string) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if strings.HasPrefix(t.PkgPath(), "basislab/experiments/views") {
		return huma.DefaultSchemaNamer(t, hint) + "View"
	}
	return huma.DefaultSchemaNamer(t, hint)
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
	for _, recipe := range recipes.All {
		for _, setting := range recipe.Settings {
			property := &huma.Schema{Type: huma.TypeNumber, Description: setting.Help}
			if setting.Whole() {
				property.Type = huma.TypeInteger
			}
			if schema.Properties[setting.Name] = property; setting.Choices != nil {
				property.Type, property.Description = huma.TypeString, setting.Help+" One of "+strings.Join(setting.Choices, ", ")+"."
			}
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
