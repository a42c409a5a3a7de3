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

// ReproductionPlan is a reproduction that is not yet stored.
type ReproductionPlan struct {
	paper *papers.Reproduction
	plan  papers.Plan
	quick bool
}

// PlanReproduction reads the outside tables, which a form holds under their names, and lists the fits.
func (l *Lab) PlanReproduction(
	ctx context.Context, name string, quick bool, formFile func(string) (multipart.File, *multipart.FileHeader, error),
) (*ReproductionPlan, error) {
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
	stored, err := l.findReproduction(ctx, w, p.paper, "")
	if err != nil || stored.Pending > 0 || p.paper.Instant() {
		return describeReproduction(p.paper, stored, w), err
	}
	study := Study{ID: store.NewID(), Kind: "reproduction", Name: p.paper.Title, Reproduction: p.paper.Name}
	if p.quick {
		study.Name += ", quick version"
	}
	err = l.store.Transact(ctx, func(q store.Queries, tx pgx.Tx) error {
		reproduction := store.Reproduction{Study: study, Quick: p.quick, PublicTables: p.plan.Public, Notes: p.plan.Notes}
		if err := q.AddReproduction(ctx, w, reproduction); err != nil {
			return err
		}
		var runs []Run
		for _, batch := range p.plan.Batches {
			added, err := l.addBatch(ctx, q, w, study.ID, batch)
			if err != nil {
				return err
			}
			runs = append(runs, added...)
		}
		_, err := l.enqueue(ctx, q, tx, runs...)
		return err
	})
	if err != nil {
		return Reproduction{}, err
	}
	stored, err = l.findReproduction(ctx, w, p.paper, study.ID)
	return describeReproduction(p.paper, stored, w), err
}

// addBatch stores a batch's table, and returns its runs for the caller to queue.
func (l *Lab) addBatch(ctx context.Context, q store.Queries, w Workspace, studyID string, batch papers.Batch) ([]Run, error) {
	t, err := table.Read(strings.NewReader(batch.CSV), table.Options{})
	if err != nil {
		return nil, err
	}
	d := newDataset(batch.Name, t, table.Options{})
	d.StudyID = studyID
	datasetID, err := l.addDataset(ctx, q, w, d, []byte(batch.CSV))
	if err != nil {
		return nil, err
	}
	runs := make([]Run, len(batch.Fits))
	for i, f := range batch.Fits {
		name := f.Spec.Label() + " on " + batch.Name
		runs[i] = Run{WorkspaceID: w, DatasetID: datasetID, StudyID: studyID, Name: name, Spec: f.Spec, Trial: &f.Trial}
	}
	return runs, nil
}
