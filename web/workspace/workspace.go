// Package workspace is the page that lists a workspace's runs, studies and tables (workspace.templ),
// and the keys and one-time links that open it (keys.templ).
package workspace

import (
	"cmp"
	"time"

	"basislab/experiments"
	"basislab/experiments/validate"
	"basislab/experiments/views/display"
	"basislab/internal/lab"
	"basislab/internal/message"
	"basislab/web/ui"
)

// Contents is one page of each of a workspace's lists.
type Contents struct {
	// ID is empty for a visitor who has no workspace yet.
	ID       lab.Workspace
	Runs     lab.List[lab.Run]
	Studies  lab.List[lab.Study]
	Datasets lab.List[lab.DatasetEntry]
	Keys     []lab.Key
	// Losses says what a deletion would take along. It is by the ID of the workspace, or of an item in one of the lists.
	Losses map[string]lab.Loss
}

// ItemIDs lists the IDs of the runs, the studies and the tables.
func (c Contents) ItemIDs() []string {
	var ids []string
	for _, run := range c.Runs.Items {
		ids = append(ids, run.ID)
	}
	for _, study := range c.Studies.Items {
		ids = append(ids, study.ID)
	}
	for _, dataset := range c.Datasets.Items {
		ids = append(ids, dataset.ID)
	}
	return ids
}

func (c Contents) isEmpty() bool { return len(c.ItemIDs()) == 0 }

// entry is a line in one of the lists.
type entry struct {
	path        string
	name        string
	description string
	created     time.Time
	// question is asked before the item is deleted.
	question string
}

func (c Contents) runEntry(run lab.Run) entry {
	return entry{
		path:        "/runs/" + run.ID,
		name:        run.Name,
		description: describeRun(run),
		created:     run.CreatedAt,
		question:    deletionQuestion("this run", c.Losses[run.ID]),
	}
}

func (c Contents) studyEntry(study lab.Study) entry {
	return entry{
		path:        "/studies/" + study.ID,
		name:        study.Name,
		description: describeStudy(study),
		created:     study.CreatedAt,
		question:    deletionQuestion("this study", c.Losses[study.ID]),
	}
}

func (c Contents) datasetEntry(dataset lab.DatasetEntry) entry {
	return entry{
		path:        "/datasets/" + dataset.ID,
		name:        dataset.Name,
		description: message.Count(dataset.Rows, "row") + ", " + message.Count(dataset.Runs, "run"),
		created:     dataset.CreatedAt,
		question:    deletionQuestion("this table", c.Losses[dataset.ID]),
	}
}

// canCompare reports whether a run was fitted here and has a held-out error.
func canCompare(run lab.Run) bool {
	return run.Summary != nil && run.Summary.Metrics.Test != nil && !run.Adopted
}

// describeRun gives "hybrid, 5 units, RMSE 0.12 held out", or as much of that as the run has.
func describeRun(run lab.Run) string {
	if run.Summary == nil {
		return run.Spec.Model + ", " + string(run.Status)
	}
	model := run.Spec.Model + ", " + message.Count(run.Summary.Units, "unit")
	scores := run.Summary.Metrics.Headline()
	if scores == nil {
		return model
	}
	score := "RMSE " + ui.Score(scores.RMSE, 3)
	if scores.Accuracy != nil {
		score = display.Percent(*scores.Accuracy) + " right"
	}
	return model + ", " + score + " " + describeScoring(run.Summary)
}

// describeScoring says which rows a run's score is from, since scores on rows, groups and later times do not compare.
func describeScoring(summary *experiments.Summary) string {
	if summary.Metrics.Test == nil {
		return "in training"
	}
	validation := summary.Validation
	if validation == nil {
		return "held out"
	}
	scoring := "held out"
	if validation.CrossValidated {
		scoring = "cross-validated"
	}
	if validation.Kind == validate.ByGroups || validation.Kind == validate.ByTime {
		return scoring + " by " + cmp.Or(validation.Column, string(validation.Kind))
	}
	return scoring
}

func describeStudy(study lab.Study) string {
	fits := message.Count(study.Runs, "fit")
	if study.Pending > 0 {
		return fits + ", running"
	}
	if study.Cancelled > 0 {
		return fits + ", cancelled"
	}
	return fits
}
