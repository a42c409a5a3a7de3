package sharing

import (
	"basislab/internal/lab"
	"basislab/web/results"
)

// Dialog is what the owner sees before and after making a link.
type Dialog struct {
	RunID    string
	Result   *lab.Result
	Links    []lab.Share
	View     string
	Loopback bool
}

// holdsRows reports whether the model gives rows away, so that nothing may be offered without the data.
func (d Dialog) holdsRows() bool { return d.Result.Model.HoldsRows }

// hasData reports whether there is anything to include. An import without a table has no rows, nor has a copy of a share without data.
func (d Dialog) hasData() bool { return d.Result.WithData || d.holdsRows() }

// previewPath leads to what a reader will see.
func (d Dialog) previewPath(by results.Reader, part string) string {
	return by.Path(d.RunID) + part + "?" + d.View
}
