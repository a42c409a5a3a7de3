package api

import (
	"slices"
	"testing"

	"basislab/internal/transport"
)

func TestRunsAndComparisonsTakeRolesASplitAndALink(t *testing.T) {
	document := Mount(transport.NewRouter(), nil)
	for _, path := range []string{"/runs", "/datasets/{id}/comparisons"} {
		body := document.Paths[path].Post.RequestBody.Content["application/json"].Schema
		schema := document.Components.Schemas.SchemaFromRef(body.Ref)
		for field, choices := range map[string][]any{
			"group":    nil,
			"time":     nil,
			"split_by": {"rows", "groups", "time", ""},
			"link":     {"identity", "log", "logit", ""},
		} {
			property := schema.Properties[field]
			if property == nil || slices.Contains(schema.Required, field) {
				t.Fatalf("%s does not take %s as an option", path, field)
			}
			if property.Type != "string" || property.Description == "" || !slices.Equal(property.Enum, choices) {
				t.Errorf("%s describes %s as %+v", path, field, property)
			}
		}
	}
}
