// Package views computes the numbers behind the tabs of a finished run. Templates and scripts only draw them.
//
// # Where things are
//
//	tabs.go         the registry, which the pages, the print view, the HTML file, the API and the zip read
//	fit.go          the Fit tab, with residuals.go, and its sentences in findings.go and methods.go
//	units.go        the Units tab, with each card's table in terms.go
//	regions.go      the Regions tab, with its two larger views in slice.go and replay.go
//	equivalence.go  the Equivalence tab, whose numbers come from package equivalence
//	source.go       the [Source] from which every view is computed
//	features.go     the network's features, traced back to the user's columns
//	verdict.go      the sentences that head a result, and conversion.go those that head a conversion
//	memory.go       what the views cost, for the server's memory budget
//
// Beneath it, redact decides what a reader may see, plot has the parts that figures share, and display writes numbers.
// Above it, ranking sums up comparisons and studies. Beside it, profile describes a table.
//
// # Adding a tab
//
//  1. Write NAME.go here, after fit.go: a struct for the JSON, a method of [Source] that fills it, and a [Tab].
//  2. Add the tab to [Tabs]. That gives it its API routes and its files in the zip.
//  3. Write NAME.templ in web/results. That gives it its page, and its chapter in the print view and the HTML file.
//
// # Rows
//
// A view never decides whether it may show rows. It asks redact.Result.Rows for them, and a source that came from
// [WithoutData] has none to give. The tests plant cells in a table and look for them in every registered view.
package views
