package ui

import (
	"maps"

	"github.com/a-h/templ"
)

// MaxPastedBytes bounds a table that is pasted. The browser and the server both check it.
const MaxPastedBytes = 32 << 20

const megabyte = 1 << 20

// PostFiles is a [Post] form that can carry files.
func PostFiles(path string, attributes templ.Attributes) templ.Component {
	all := templ.Attributes{"enctype": "multipart/form-data", "hx-encoding": "multipart/form-data"}
	maps.Copy(all, attributes)
	return Post(path, all)
}

// The choices in the menus of [ReadingFields].
var (
	delimiters   = []string{"comma", "semicolon", "tab", "pipe", "space"}
	decimalMarks = []string{"point", "comma"}
	dateOrders   = []string{"day-first", "month-first"}
)

// Automatic labels the entry of a menu that leaves a choice to the file. It adds what was detected, if that is known.
func Automatic(detected string) string {
	if detected == "" {
		return "automatic"
	}
	return "automatic: " + detected
}
