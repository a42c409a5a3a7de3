// Package sharing is the dialog in which the owner of a result makes and revokes links to it, or saves it as one file.
package sharing

import (
	"net/url"

	"basislab/internal/lab"
	"basislab/web/results"
)

// Dialog is what the owner sees before and after making a link.
type Dialog struct {
	RunID  string
	Result *lab.Result
	Links  []lab.Share
	// View is the query string of the owner's page, so that a reader sees the same tab and slice.
	View string
	// Loopback says that the server's address works on this computer only.
	Loopback bool
}

// holdsRows reports whether the model gives rows away, so that nothing may be offered without the data.
func (d Dialog) holdsRows() bool { return d.Result.HoldsRows() }

// hasData reports whether there is anything to include.
// An import without a table has no rows, nor has a copy of a share without data.
func (d Dialog) hasData() bool { return d.Result.WithData || d.holdsRows() }

// isStopped reports whether a link opens nothing, because it would give rows away that its owner did not include.
func (d Dialog) isStopped(link lab.Share) bool { return d.holdsRows() && !link.IncludeData }

// previewPath leads to the page that a reader will see.
func (d Dialog) previewPath(reader results.Reader) string {
	return reader.Path(d.RunID) + "?" + d.viewFor(reader)
}

// filePath leads to that page as one HTML file.
func (d Dialog) filePath(reader results.Reader) string {
	return reader.Path(d.RunID) + "/report?" + d.viewFor(reader)
}

func (d Dialog) viewFor(reader results.Reader) string {
	query, _ := url.ParseQuery(d.View) // What cannot be parsed is left out.
	if reader != results.DataPreviewer {
		lab.DropDataFromView(query)
	}
	return query.Encode()
}
