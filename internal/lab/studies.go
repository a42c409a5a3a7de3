package lab

import (
	"cmp"
	"context"
	"fmt"

	"basislab/experiments"
	"basislab/experiments/views/ranking"
	"basislab/internal/message"
	"basislab/internal/names"
	"basislab/internal/store"
	"basislab/models/table"
)

// AddStudy queues fits like a finished run's, over several seeds.
func (l *Lab) AddStudy(ctx context.Context, w Workspace, runID string, plan experiments.StudyPlan) (Study, error) {
	run, err := l.store.Run(ctx, w, runID)
	switch {
	case err != nil:
		return Study{}, err
	case run.Summary == nil:
		return Study{}, ErrNotDone
	case run.DatasetID == "":
		return Study{}, message.Errorf("a study needs a table; import the network again with one")
	}
	t, err := l.table(ctx, w, run.DatasetID, run.Reading)
	if err != nil {
		return Study{}, err
	}
	specs, err := plan.Specs(t, run.SpecAsFitted(), *run.Summary)
	if err != nil {
		return Study{}, err
	}
	study := Study{Kind: plan.Kind, DatasetID: run.DatasetID, Name: run.Name + ", " + plan.Title()}
	return l.addStudy(ctx, w, study, specs, run.Reading)
}

// addStudy stores a study, and queues a run for each spec: all of them, or none.
func (l *Lab) addStudy(
	ctx context.Context, w Workspace, study Study, specs []experiments.Spec, reading table.Options,
) (Study, error) {
	study.ID = store.NewID()
	study.Name = names.Tidy(study.Name)
	runs := make([]Run, len(specs))
	for i, spec := range specs {
		name := fmt.Sprintf("%s (%s, seed %d)", study.Name, groupOf(study, spec), spec.Seed)
		runs[i] = Run{WorkspaceID: w, DatasetID: study.DatasetID, StudyID: study.ID, Name: name, Spec: spec, Reading: reading}
	}
	err := l.store.Transact(ctx, func(tx store.Tx) error {
		if err := tx.AddStudy(ctx, w, study); err != nil {
			return err
		}
		_, err := l.enqueue(ctx, tx, runs...)
		return err
	})
	if err != nil {
		return Study{}, err
	}
	return l.store.Study(ctx, w, study.ID)
}

// groupOf names the runs of a study that are summed up together with the one that has a spec.
func groupOf(study Study, spec experiments.Spec) string {
	return experiments.StudyPlan{Kind: study.Kind}.Group(spec)
}

// StudyReport is a study with what its finished runs show.
type StudyReport struct {
	Study
	// A comparison has Comparison, and any other study Findings.
	Findings   ranking.Study       `json:"findings,omitzero"`
	Comparison *ranking.Comparison `json:"comparison,omitempty"`
	// Failure is why the first failed run did, if any has.
	Failure string `json:"failure,omitempty"`
}

// Study reports on a study, as far as it has come. along names the input of a comparison's overlay.
func (l *Lab) Study(ctx context.Context, w Workspace, id, along string) (StudyReport, error) {
	study, err := l.store.Study(ctx, w, id)
	if err != nil {
		return StudyReport{}, err
	}
	report := StudyReport{Study: withLink(ctx, study)}
	if study.Reproduction != "" { // [Lab.Reproduction] reports on those.
		return report, nil
	}
	members, err := l.members(ctx, study)
	if err != nil {
		return report, err
	}
	if study.Kind == experiments.Compared {
		report.Comparison, err = ranking.NewComparison(members, along, true)
		return report, err
	}
	for _, m := range members {
		report.Failure = cmp.Or(report.Failure, m.Failure)
	}
	report.Findings, err = ranking.NewStudy(members)
	return report, err
}

// members lists a study's runs, each in its group.
func (l *Lab) members(ctx context.Context, study Study) ([]ranking.Member, error) {
	runs, err := l.store.StudyRuns(ctx, study.WorkspaceID, study.ID)
	if err != nil {
		return nil, err
	}
	members := make([]ranking.Member, len(runs))
	seen := map[string]bool{}
	for i, run := range runs {
		group := groupOf(study, run.Spec)
		members[i] = ranking.Member{
			RunID:     run.ID,
			Group:     group,
			Spec:      run.Spec,
			Summary:   run.Summary,
			Steps:     run.Steps,
			Failure:   run.Error,
			Cancelled: run.Status == store.Cancelled,
			Open:      l.openLater(ctx, run.Run),
			Cache:     &l.studyCache,
		}
		if len(study.Members) > 0 && seen[group] { // Each run that was compared afterwards is an entry of its own.
			members[i].Group = fmt.Sprintf("%s (run %d)", group, i+1)
		}
		seen[group] = true
		if run.Summary != nil {
			members[i].Seconds = run.Provenance.Seconds
		}
	}
	return members, nil
}

// Studies lists a workspace's studies.
func (l *Lab) Studies(ctx context.Context, w Workspace, page Page) (List[Study], error) {
	studies, err := l.store.Studies(ctx, w, withOneMore(page))
	return newList(studies, page, func(s Study) string { return s.ID }), err
}

// CancelStudy stops the runs that have not ended, and keeps the rest.
func (l *Lab) CancelStudy(ctx context.Context, w Workspace, id string) (Study, error) {
	// A fit in progress stops at its next heartbeat, and the job of one that waits finds nothing to do.
	if err := l.store.CancelStudyRuns(ctx, w, id); err != nil {
		return Study{}, err
	}
	return l.store.Study(ctx, w, id)
}

// RenameStudy changes a study's name.
func (l *Lab) RenameStudy(ctx context.Context, w Workspace, id, name string) (Study, error) {
	name, err := names.Check(name)
	if err != nil {
		return Study{}, err
	}
	return l.store.RenameStudy(ctx, w, id, name)
}

// DeleteStudy deletes a study with its runs.
func (l *Lab) DeleteStudy(ctx context.Context, w Workspace, id string) error {
	return l.store.DeleteStudy(ctx, w, id)
}
