// Package progress is the page of a run that has no result: one that is queued, running, failed or cancelled.
package progress

import (
	"maps"
	"slices"

	"basislab/internal/lab"
	"basislab/models/fit"
	"basislab/web/ui"
)

func stageOf(run lab.Run) string {
	switch {
	case run.Progress != nil:
		return run.Progress.Stage
	case run.Status == "queued":
		return "Waiting for a worker"
	}
	return "Reading the table"
}

// stepsOf is never nil, so that the plot has its axes from the start.
func stepsOf(run lab.Run) []fit.Step {
	if run.Progress == nil || run.Progress.Steps == nil {
		return []fit.Step{}
	}
	return run.Progress.Steps
}

// latestSteps returns each network's last step, in the order of the networks.
func latestSteps(steps []fit.Step) []fit.Step {
	latest := map[int]fit.Step{}
	for _, step := range steps {
		latest[step.Member] = step
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b fit.Step) int { return a.Member - b.Member })
}

// unitKinds names the kind of each unit that a network has at a step.
func unitKinds(step fit.Step) []string {
	var kinds []string
	for kind, count := range ui.ByKey(step.Units) {
		for range count {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
