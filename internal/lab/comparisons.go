package lab

import (
	"context"
	"crypto/rand"
	"reflect"
	"slices"

	"basislab/experiments"
	"basislab/experiments/views"
	"basislab/experiments/views/ranking"
	"basislab/internal/message"
	"basislab/models/table"
)

// Compare queues the fits of a comparison. The dataset's column types apply where it names none.
func (l *Lab) Compare(ctx context.Context, w Workspace, datasetID string, plan experiments.Comparison) (Study, error) {
	d, err := l.store.Dataset(ctx, w, datasetID)
	if err != nil {
		return Study{}, err
	}
	plan.Columns = withDatasetTypes(d, plan.Columns)
	t, err := l.table(ctx, w, d.ID, d.Reading)
	if err != nil {
		return Study{}, err
	}
	specs, err := plan.Specs(t)
	if err != nil {
		return Study{}, err
	}
	study := Study{Kind: experiments.Compared, DatasetID: d.ID, Name: "Recipes for " + plan.Target + " from " + d.Name}
	return l.addStudy(ctx, w, study, specs, d.Reading)
}

// How many finished runs one comparison sets side by side.
const leastCompared, mostCompared = 2, 50

// CompareRuns sets finished runs side by side, if they held out the same rows.
func (l *Lab) CompareRuns(ctx context.Context, w Workspace, ids []string) (Study, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(ids) < leastCompared || len(ids) > mostCompared {
		return Study{}, message.Errorf("choose from %d to %d runs to compare", leastCompared, mostCompared)
	}
	var first Run
	for i, id := range ids {
		run, err := l.store.Run(ctx, w, id)
		if err != nil {
			return Study{}, err
		}
		if i == 0 {
			first = run
		}
		if err := checkComparable(first, run); err != nil {
			return Study{}, err
		}
	}
	study := Study{Kind: experiments.Compared, DatasetID: first.DatasetID, Name: "Runs for " + first.Spec.Target, Members: ids}
	return l.addStudy(ctx, w, study, nil, table.Options{})
}

// checkComparable refuses a run that was not tested on the same rows and target as the first.
func checkComparable(first, run Run) error {
	if run.Summary == nil {
		return ErrNotDone
	}
	if run.Adopted || run.Summary.Metrics.Test == nil {
		return message.Errorf("%s was not fitted here with rows held out, so it cannot be compared", message.Quote(run.Name))
	}
	sameTable := run.DatasetID == first.DatasetID && reflect.DeepEqual(run.Reading, first.Reading)
	sameTarget := run.Spec.Target == first.Spec.Target && run.Summary.Task == first.Summary.Task
	if !sameTable || !sameTarget {
		return message.Errorf("%s and %s differ in their table or their target",
			message.Quote(first.Name), message.Quote(run.Name))
	}
	if run.Spec.Split() != first.Spec.Split() {
		return message.Errorf("the runs held out different rows: one has %s, and another %s",
			first.Spec.Split(), run.Spec.Split())
	}
	if !experiments.HoldOutAlike(first.Summary.Validation, run.Summary.Validation) {
		return message.Errorf("%s was tested on %s, and %s on %s; "+
			"start a comparison from the table, which tests every recipe alike",
			message.Quote(first.Name), views.DescribeValidation(*first.Summary),
			message.Quote(run.Name), views.DescribeValidation(*run.Summary))
	}
	return nil
}

// ShareComparison makes a comparison's one link if it has none, or revokes it.
func (l *Lab) ShareComparison(ctx context.Context, w Workspace, id string, shared bool) (Study, error) {
	study, err := l.store.Study(ctx, w, id)
	if err != nil {
		return study, err
	}
	if study.Kind != experiments.Compared {
		return study, message.Errorf("only a comparison has a link; share one of this study's runs")
	}
	if !shared {
		study.Token = ""
	} else if study.Token == "" {
		study.Token = rand.Text()
	}
	return withLink(ctx, study), l.store.SetStudyToken(ctx, w, id, study.Token)
}

// withLink sets a comparison's URL, if it is shared.
func withLink(ctx context.Context, s Study) Study {
	if s.Token != "" {
		s.URL = Origin(ctx) + "/c/" + s.Token
	}
	return s
}

// SharedComparison opens a comparison, without any row, for whoever holds its link's token.
func (l *Lab) SharedComparison(ctx context.Context, token, along string) (report StudyReport, err error) {
	study, err := l.store.StudyOfToken(ctx, token)
	if err != nil {
		return report, err
	}
	members, err := l.members(ctx, study)
	if err != nil {
		return report, err
	}
	// Only these fields are copied, so that the reader learns no ID.
	report.Study = Study{
		Kind: study.Kind, Name: study.Name, CreatedAt: study.CreatedAt,
		Runs: study.Runs, Pending: study.Pending, Cancelled: study.Cancelled,
	}
	report.Comparison, err = ranking.NewComparison(members, along, false)
	return report, err
}
