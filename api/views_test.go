package api

import (
	"reflect"
	"testing"

	"basislab/experiments/views"
	"basislab/internal/transport"
)

func TestEachRegisteredViewHasARouteForEachReader(t *testing.T) {
	document := Mount(transport.NewRouter(), nil)
	parameters := map[views.Selector][]string{
		views.Whole:  {"id"},
		views.ByPage: {"id", "page"},
		views.ByCut:  {"id", "x", "y", "off"},
		views.ByFilter: {
			"id", "page", "layer", "order", "verdict", "search", "on_from", "on_to", "width_from", "width_to",
		},
	}
	readers := map[string]access{"/runs/{id}/": keyRequired, "/shared/{id}/": keyless, "/trials/{id}/": keyOptional}
	for _, view := range views.AllViews() {
		for prefix, needs := range readers {
			path := prefix + view.Name
			item, ok := document.Paths[path]
			if !ok || item.Get == nil {
				t.Errorf("there is no GET %s", path)
				continue
			}
			if !reflect.DeepEqual(item.Get.Security, needs.security()) {
				t.Errorf("%s has the security %v", path, item.Get.Security)
			}
			var names []string
			for _, parameter := range item.Get.Parameters {
				names = append(names, parameter.Name)
			}
			if !reflect.DeepEqual(names, parameters[view.Numbers.SelectedBy]) {
				t.Errorf("%s takes %v", path, names)
			}
			answer := item.Get.Responses["200"].Content["application/json"].Schema
			if answer.Ref != "#/components/schemas/"+schemaName(view.Numbers.Type, "") {
				t.Errorf("%s answers with the schema %q", path, answer.Ref)
			}
		}
	}
}
