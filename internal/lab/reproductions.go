package lab

import (
	"context"
	"errors"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5"

	"basislab/experiments/papers"
	"basislab/internal/store"
	"basislab/models/table"
)

// Reproduction is a published table beside ours, as far as ours has come.
type Reproduction struct {
	*papers.Reproduction
	Credit string         `json:"credit"`
	Status string         `json:"status" enum:"absent,running,done"`
	Report *papers.Report `json:"report,omitempty"`
	// Study has an ID for its owner alone.
	Study *Study `json:"study,omitempty"`
}

// Reproductions lists them all, without their reports.
func (l *Lab) Reproductions(ctx context.Context, w Workspace) (all []Reproduction, err error) {
	for _, paper := range papers.All {
		r, _, err := l.reproduction(ctx, w, paper)
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}

func (l *Lab) reproduction(ctx context.Context, w Workspace, paper *papers.Reproduction) (r Reproduction, stored store.Reproduction, err error) {
	if r = (Reproduction{Reproduction: paper, Credit: paper.Credit(), Status: "done"}); paper.Instant() {
		return r, stored, nil
	}
	if stored, err = l.store.Reproduction(ctx, w, paper.Name); errors.Is(err, ErrNotFound) {
		r.Status = "absent"
		return r, stored, nil
	}
	if r.Study = new(stored.Study); stored.WorkspaceID != w {
		r.Study = &Study{Kind: stored.Kind, Runs: stored.Runs, CreatedAt: stored.CreatedAt}
	}
	if stored.Pending > 0 {
		r.Status = "running"
	}
	return r, stored, err
}

// Reproduction reports on the workspace's latest of a name, or else on anyone's that ran to its end. It needs no workspace.
func (l *Lab) Reproduction(ctx context.Context, w Workspace, name string) (Reproduction, error) {
	paper, err := papers.Find(name)
	if err != nil {
		return Reproduction{}, ErrNotFound
	}
	r, stored, err := l.reproduction(ctx, w, paper)
	if r.Report = stored.Report; err != nil || r.Report != nil {
		return r, err
	}
	runs, err := l.store.StudyRuns(ctx, stored.WorkspaceID, stored.ID)
	if err != nil {
		return r, err
	}
	var outcomes []papers.Outcome
	for _, run := range runs {
		if run.Status == store.Done || run.Status == store.Failed {
			outcomes = append(outcomes, papers.Outcome{Trial: *run.Trial, RunID: run.ID, Summary: run.Summary, Failure: run.Error, Open: l.opener(ctx, run.Run)})
		}
	}
	notes := stored.Notes
	if r.Status == "done" && len(outcomes) < len(runs) {
		notes = append(notes, "It was cancelled, so these figures rest on only some of the fits.")
	}
	if r.Report, err = paper.Report(outcomes, notes); err != nil || r.Status != "done" || paper.Instant() {
		return r, err
	}
	return r, l.store.KeepReport(ctx, stored.ID, r.Report)
}

// TrialResult opens the run behind a cell. Rows of an uploaded table are shown to its owner alone.
func (l *Lab) TrialResult(ctx context.Context, w Workspace, runID string) (*Result, error) {
	study, err := l.store.ReproductionOfRun(ctx, w, runID)
	if err != nil {
		return nil, err
	}
	paper, err := papers.Find(study.Reproduction)
	if err != nil {
		return nil, ErrNotFound
	}
	return l.Preview(ctx, study.WorkspaceID, runID, study.WorkspaceID == w || paper.Sources == nil)
}

// ReproductionPlan is a reproduction that is not yet stored.
type ReproductionPlan struct {
	paper *papers.Reproduction
	plan  papers.Plan
	quick bool
}

// PlanReproduction reads the outside tables, which a form holds under their names, and lists the fits.
func (l *Lab) PlanReproduction(ctx context.Context, name string, quick bool, formFile func(string) (multipart.File, *multipart.FileHeader, error)) (*ReproductionPlan, error) {
	paper, err := papers.Find(name)
	if err != nil {
		return nil, ErrNotFound
	}
	tables := papers.Tables{}
	for _, source := range paper.Sources {
		file, header, err := formFile(source.Name)
		if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
			continue
		} else if err != nil {
			return nil, BrokenUpload(err)
		}
		t, err := l.read(ctx, file, table.Options{})
		if _ = file.Close(); err == nil {
			err = tables.Add(source, header.Filename, t)
		}
		if err != nil {
			return nil, err
		}
	}
	plan, err := paper.Plan(tables, quick)
	return &ReproductionPlan{paper, plan, quick}, err
}

// Reproduce queues a plan's fits, unless the workspace is already running that reproduction.
func (l *Lab) Reproduce(ctx context.Context, w Workspace, p *ReproductionPlan) (Reproduction, error) {
	if r, _, err := l.reproduction(ctx, w, p.paper); err != nil || r.Status == "running" || p.paper.Instant() {
		return r, err
	}
	study := Study{ID: store.NewID(), Kind: "reproduction", Name: p.paper.Title, Reproduction: p.paper.Name}
	err := l.store.Transact(ctx, func(q store.Queries, tx pgx.Tx) error {
		if err := q.AddReproduction(ctx, w, store.Reproduction{Study: study, Notes: p.plan.Notes}, p.quick); err != nil {
			return err
		}
		var runs []Run
		for _, batch := range p.plan.Batches {
			t, err := table.Read(strings.NewReader(batch.CSV), table.Options{})
			if err != nil {
				return err
			}
			d := newDataset(batch.Name, t, table.Options{})
			d.StudyID = study.ID
			id, err := l.addDataset(ctx, q, w, d, []byte(batch.CSV))
			if err != nil {
				return err
			}
			for _, f := range batch.Fits {
				runs = append(runs, Run{WorkspaceID: w, DatasetID: id, StudyID: study.ID, Name: f.Spec.Label() + " on " + batch.Name, Spec: f.Spec, Trial: &f.Trial})
			}
		}
		_, err := l.enqueue(ctx, q, tx, runs...)
		return err
	})
	if err != nil {
		return Reproduction{}, err
	}
	r, _, err := l.reproduction(ctx, w, p.paper)
	return r, err
}
