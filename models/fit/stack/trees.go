package stack

import "basislab/models/fit/boost"

// boostTrees boosts a forest on each fold. Trees find thresholds and rules.
func boostTrees(d *design) family {
	var forests []scorer
	for _, f := range boost.Fit(d.job.Context, d.folds, d.stream(treeStream, 0)) {
		forests = append(forests, f)
	}
	return family{members: forests, heldScores: d.scoreHeldRows(forests)}
}
