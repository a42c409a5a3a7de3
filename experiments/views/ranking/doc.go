// Package ranking sums up many fits: a comparison of recipes, or a study of one recipe over seeds.
//
//   - members.go: the fits, and the one place that decides what a reader may see of them
//   - layout.go: the fits by group and by split, and the splits on which groups can be ranked
//   - comparison.go, study.go: the two reports
//   - contrast.go: one group against another, by the paired test of package validate
//   - rows.go: that test on the rows of one split or cross-validation, summed within groups or periods
//   - lead.go: whether a comparison's best recipe beats the next, and the mean
//   - overlay.go: the leading fits' curves in one plot
//   - sentences.go: the parts of a verdict that both reports share, with the rows that were held out in splits.go
//   - cache.go: what was computed from opened runs
package ranking

import "basislab/experiments"

// Float is a number that JSON can always hold.
type Float = experiments.Float
