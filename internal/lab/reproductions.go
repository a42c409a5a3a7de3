package lab

import (
	"context"
	"errors"
	"slices"

	"basislab/experiments/papers"
	"basislab/internal/store"
)

// The statuses of a reproduction. One that was cancelled is done, and its study counts the cancelled runs.
const (
	ReproductionAbsent  = "absent"
	ReproductionRunning = "running"
	ReproductionDone    = "done"
)

// Reproduction is a published table beside ours, as far as ours has come.
type Reproduction struct {
	*papers.Reproduction
	Credit string         `json:"credit"`
	Status string         `json:"status" enum:"absent,running,done"`
	Quick  bool           `json:"quick"`
	Public bool           `json:"public" doc:"Every visitor may see it: it is the full version, finished, on public tables alone."`
	Report *papers.Report `json:"report,omitempty"`
	// Study has an ID for its owner alone.
	Study *Study `json:"study,omitempty"`
}

// Reproductions lists them all, without their reports.
func (l *Lab) Reproductions(ctx context.Context, w Workspace) ([]Reproduction, error) {
	var all []Reproduction
	for _, paper := range papers.All {
		stored, err := l.findReproduction(ctx, w, paper, "")
		if err != nil {
			return nil, err
		}
		all = append(all, describeReproduction(paper, stored, w))
	}
	return all, nil
}

// Reproduction reports on the workspace's own that has the study ID. Without an ID, it reports on the workspace's latest of
// the name, or else on the latest that is published, and needs no workspace.
func (l *Lab) Reproduction(ctx context.Context, w Workspace, name, studyID string) (Reproduction, error) {
	paper, err := papers.Find(name)
	if err != nil {
		return Reproduction{}, ErrNotFound
	}
	stored, err := l.findReproduction(ctx, w, paper, studyID)
	if err != nil {
		return Reproduction{}, err
	}
	r := describeReproduction(paper, stored, w)
	r.Report, err = l.reproductionReport(ctx, paper, stored)
	return r, err
}

// findReproduction returns the one that [Lab.Reproduction] reports on. It has no ID if there is none.
func (l *Lab) findReproduction(
	ctx context.Context, w Workspace, paper *papers.Reproduction, studyID string,
) (store.Reproduction, error) {
	if err := l.checkStoredReproductions(ctx); err != nil {
		return store.Reproduction{}, err
	}
	if studyID != "" {
		return l.store.Reproduction(ctx, w, paper.Name, studyID)
	}
	stored, err := l.store.LatestReproduction(ctx, w, paper.Name)
	if errors.Is(err, ErrNotFound) {
		return store.Reproduction{}, nil
	}
	return stored, err
}

// describeReproduction says where a reproduction stands. Only its owner learns its study's ID and name.
func describeReproduction(paper *papers.Reproduction, stored store.Reproduction, reader Workspace) Reproduction {
	r := Reproduction{
		Reproduction: paper, Credit: paper.Credit(), Status: ReproductionDone, Quick: stored.Quick, Public: stored.Published,
	}
	switch {
	case paper.Instant():
		r.Public = true
		return r
	case stored.ID == "":
		r.Status = ReproductionAbsent
		return r
	case stored.Pending > 0:
		r.Status = ReproductionRunning
	}
	r.Study = &stored.Study
	if stored.WorkspaceID != reader {
		r.Study = &Study{Kind: stored.Kind, Runs: stored.Runs, CreatedAt: stored.CreatedAt}
	}
	return r
}

// reproductionReport sums up the runs that have ended, and keeps the report once all have.
func (l *Lab) reproductionReport(
	ctx context.Context, paper *papers.Reproduction, stored store.Reproduction,
) (*papers.Report, error) {
	if stored.Report != nil {
		return stored.Report, nil
	}
	if stored.ID == "" {
		return paper.Report(nil, nil)
	}
	runs, err := l.store.StudyRuns(ctx, stored.WorkspaceID, stored.ID)
	if err != nil {
		return nil, err
	}
	var outcomes []papers.Outcome
	for _, run := range runs {
		if run.Status == store.Done || run.Status == store.Failed {
			outcomes = append(outcomes, papers.Outcome{
				Trial: *run.Trial, RunID: run.ID, Summary: run.Summary, Failure: run.Error, Open: l.openLater(ctx, run.Run),
			})
		}
	}
	report, err := paper.Report(outcomes, reproductionNotes(stored))
	if err != nil || stored.Pending > 0 {
		return report, err
	}
	return report, l.store.KeepReport(ctx, stored.ID, report)
}

// reproductionNotes adds to the plan's notes what has become of it.
func reproductionNotes(stored store.Reproduction) []string {
	notes := slices.Clone(stored.Notes)
	if !stored.PublicTables {
		notes = append(notes, papers.UnknownTableNote)
	}
	if stored.Pending > 0 {
		notes = append(notes, papers.UnfinishedNote)
	} else if stored.Cancelled > 0 {
		notes = append(notes, papers.CancelledNote)
	}
	return notes
}

// checkStoredReproductions checks the tables of those that an earlier version stored. Until then, each is private.
func (l *Lab) checkStoredReproductions(ctx context.Context) error {
	unchecked, err := l.store.UncheckedReproductions(ctx)
	if err != nil {
		return err
	}
	for _, study := range unchecked {
		err := l.checkStoredReproduction(ctx, study)
		if err != nil && !errors.Is(err, ErrNotFound) { // Its owner may have deleted it meanwhile.
			return err
		}
	}
	return nil
}

func (l *Lab) checkStoredReproduction(ctx context.Context, study Study) error {
	public, err := l.hasPublicTables(ctx, study)
	if err != nil {
		return err
	}
	return l.store.SetPublicTables(ctx, study.ID, public)
}

// hasPublicTables reports whether each of a reproduction's tables is generated, or a known public one.
func (l *Lab) hasPublicTables(ctx context.Context, study Study) (bool, error) {
	paper, err := papers.Find(study.Reproduction)
	if err != nil {
		return false, ErrNotFound
	}
	if paper.Sources == nil {
		return true, nil
	}
	ids, err := l.store.ReproductionTables(ctx, study.ID)
	if err != nil {
		return false, err
	}
	for _, id := range ids {
		file, err := l.store.DatasetFile(ctx, study.WorkspaceID, id)
		if err != nil || !paper.IsPublic(string(file)) {
			return false, err
		}
	}
	return len(ids) > 0, nil
}

// TrialResult opens the run behind a cell. Rows of an uploaded table are shown to its owner alone.
func (l *Lab) TrialResult(ctx context.Context, w Workspace, runID string) (*Result, error) {
	if err := l.checkStoredReproductions(ctx); err != nil {
		return nil, err
	}
	study, err := l.store.ReproductionOfRun(ctx, w, runID)
	if err != nil {
		return nil, err
	}
	paper, err := papers.Find(study.Reproduction)
	if err != nil {
		return nil, ErrNotFound
	}
	isOwner := study.WorkspaceID == w
	isGenerated := paper.Sources == nil
	return l.Preview(ctx, study.WorkspaceID, runID, isOwner || isGenerated)
}
