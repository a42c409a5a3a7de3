package api

import (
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

// schemaName sets the types of the plots, and of the audit, apart from the stored objects of the same name.
func schemaName(t reflect.Type, hint string) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	isOfAudit := strings.HasSuffix(t.PkgPath(), "/audit") || strings.HasSuffix(t.PkgPath(), "/equivalence")
	if isOfAudit && name != "Audit" {
		name = "Audit" + name
	}
	if strings.HasPrefix(t.PkgPath(), "basislab/experiments/views") {
		name += "View"
	}
	return name
}

// nullableNumber is an [experiments.Float], which is null where it is not finite.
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
			schema.Properties[setting.Name] = settingSchema(setting)
		}
	}
	return schema
}

func settingSchema(setting fit.Setting) *huma.Schema {
	switch {
	case setting.Choices != nil:
		description := setting.Help + " One of " + strings.Join(setting.Choices, ", ") + "."
		return &huma.Schema{Type: huma.TypeString, Description: description}
	case setting.Whole():
		return &huma.Schema{Type: huma.TypeInteger, Description: setting.Help}
	}
	return &huma.Schema{Type: huma.TypeNumber, Description: setting.Help}
}
