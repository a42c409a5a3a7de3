// Package studies holds the pages that report on many fits, and follow them while they run.
//
//   - study.templ: one fit repeated over seeds, or a race between the starts of an MLP.
//   - comparison.templ: recipes ranked on the same splits.
//   - reproductions.templ and findings.templ: the papers' tables, measured again.
//   - figures.templ: the papers' figures.
package studies
