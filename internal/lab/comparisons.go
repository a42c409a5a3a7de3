package lab

import (
	"context"
	"crypto/rand"
	"maps"
	"reflect"
	"slices"

	"basislab/experiments"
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
	maps.Copy(d.Types, plan.Columns)
	plan.Columns = d.Types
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

// CompareRuns sets finished runs side by side, if they held out the same rows.
func (l *Lab) CompareRuns(ctx context.Context, w Workspace, ids []string) (Study, error) {
	if ids = slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) < 2 || len(ids) > 50 {
		return Study{}, message.Errorf("choose from 2 to 50 runs to compare")
	}
	var first Run
	for i, id := range ids {
		run, err := l.store.Run(ctx, w, id)
		if i == 0 {
			first = run
		}
		switch {
		case err != nil:
			return Study{}, err
		case run.Summary == nil:
			return Study{}, ErrNotDone
		case run.Adopted || run.Summary.Metrics.Test == nil:
			return Study{}, message.Errorf("%s was not fitted here with rows held out, so it cannot be compared", message.Quote(run.Name))
		case run.DatasetID != first.DatasetID || run.Spec.Target != first.Spec.Target || run.Summary.Task != first.Summary.Task || !reflect.DeepEqual(run.Reading, first.Reading):
			return Study{}, message.Errorf("%s and %s differ in their table or their target", message.Quote(first.Name), message.Quote(run.Name))
		case run.Spec.Split() != first.Spec.Split():
			return Study{}, message.Errorf("the runs held out different rows: one has %s, and another %s", first.Spec.Split(), run.Spec.Split())
		}
	}
	return l.addStudy(ctx, w, Study{Kind: experiments.Compared, DatasetID: first.DatasetID, Name: "Runs for " + first.Spec.Target, Members: ids}, nil, table.Options{})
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
	report.Study = Study{
		Kind: study.Kind, Name: study.Name, CreatedAt: study.CreatedAt,
		Runs: study.Runs, Pending: study.Pending, Cancelled: study.Cancelled,
	}
	report.Comparison, err = ranking.NewComparison(members, along, false)
	return report, err
}
