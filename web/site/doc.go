// Package site holds the pages that need no workspace: the home page, the form that imports a network, the equivalence
// explorer, the playground and the API reference. Each is a template of that name, with its helpers in a Go file beside it.
package site
