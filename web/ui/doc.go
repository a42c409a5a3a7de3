// Package ui holds what all pages share.
//
//   - layout.templ: the document around a page, and the error page.
//   - forms.templ: forms that show their errors in place, and their controls.
//   - upload.templ: the drop zone, and the settings for reading a table.
//   - components.templ: figures, notes, code and times.
//   - live.templ: the parts of a page that follow work on the server.
//   - text.go: small helpers for wording.
package ui
