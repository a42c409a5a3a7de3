// Package papers reproduces the published tables. Each [Reproduction] is a plan, which is a list of ordinary specs on
// tables that it writes as CSV, and a report, which sets their results beside the printed figures.
//
// Each reproduction has a file of its name, with its protocol, its data and its report:
//
//   - memo_*.go are from the memo of Maruyama, Girosi and Poggio (1992). memo.go has what they share.
//   - prbfn_*.go are from the slides of Cohen and Intrator. prbfn.go has their methods and their common report, and
//     prbfn_claims.go tests the authors' claims.
//
// The rest serves them all. papers.go lists, plans and runs them. sheet.go writes their tables, sources.go reads those
// that a user supplies, and public.go recognises the public ones. published.go holds the printed figures. report.go
// defines the report, caveats.go its warnings, and export.go its text, CSV and LaTeX.
package papers
