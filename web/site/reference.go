package site

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// operationsOf groups the API's operations by their tag, which is the first part of their path.
func operationsOf(description *huma.OpenAPI) map[string][]*huma.Operation {
	groups := map[string][]*huma.Operation{}
	for _, item := range inOrder(description.Paths) {
		for _, op := range []*huma.Operation{item.Post, item.Get, item.Put, item.Patch, item.Delete} {
			if op != nil {
				groups[op.Tags[0]] = append(groups[op.Tags[0]], op)
			}
		}
	}
	return groups
}

// inOrder yields a map's entries by their keys.
func inOrder[V any](m map[string]V) func(yield func(string, V) bool) {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

// typeOf writes a schema's type as the words before a named one, and that name.
func typeOf(s *huma.Schema) (words, name string) {
	if s == nil {
		return "", ""
	}
	inner, isMap := s.AdditionalProperties.(*huma.Schema)
	switch {
	case s.Ref != "":
		return "", path.Base(s.Ref)
	case s.Items != nil:
		words, name = typeOf(s.Items)
		return "list of " + words, name
	case isMap && s.Properties == nil:
		words, name = typeOf(inner)
		return "map to " + words, name
	case s.Enum != nil:
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Enum), "[]"), " ", " | "), ""
	case s.Format == "binary":
		return "file", ""
	}
	return cmp.Or(s.Type, "any"), ""
}
