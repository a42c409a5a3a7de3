package site

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"basislab/web/ui"
)

// operationsByTag groups the API's operations by their tag, which is the first part of their path.
func operationsByTag(description *huma.OpenAPI) map[string][]*huma.Operation {
	groups := map[string][]*huma.Operation{}
	for _, item := range ui.ByKey(description.Paths) {
		for _, op := range []*huma.Operation{item.Post, item.Get, item.Put, item.Patch, item.Delete} {
			if op != nil {
				tag := op.Tags[0]
				groups[tag] = append(groups[tag], op)
			}
		}
	}
	return groups
}

// needsKey reports whether a key is the only way to be let in. An operation whose key is optional lists a second, empty way.
func needsKey(op *huma.Operation) bool { return len(op.Security) == 1 }

// typeOf writes a schema's type as the words before a named one, and that name.
func typeOf(schema *huma.Schema) (words, name string) {
	if schema == nil {
		return "", ""
	}
	values, isMap := schema.AdditionalProperties.(*huma.Schema)
	switch {
	case schema.Ref != "":
		return "", path.Base(schema.Ref)
	case schema.Items != nil:
		words, name = typeOf(schema.Items)
		return "list of " + words, name
	case isMap && schema.Properties == nil:
		words, name = typeOf(values)
		return "map to " + words, name
	case schema.Enum != nil:
		return alternatives(schema.Enum), ""
	case schema.Format == "binary":
		return "file", ""
	}
	return cmp.Or(schema.Type, "any"), ""
}

// alternatives writes "a | b | c".
func alternatives(values []any) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
	}
	return strings.Join(texts, " | ")
}
