package lab

import (
	"context"
	"errors"
	"io"
	"strings"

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

// FileOpener opens the file that a user gave for a source, and returns its name. If none was given, it gives [ErrNoFile].
type FileOpener func(source string) (file io.ReadCloser, name string, err error)

// ErrNoFile is a [FileOpener]'s answer for a source that has no file.
var ErrNoFile = errors.New("no file was given")

// PlanReproduction reads the outside tables that were given, and lists the fits.
func (l *Lab) PlanReproduction(ctx context.Context, name string, quick bool, open FileOpener) (*ReproductionPlan, error) {
	paper, err := papers.Find(name)
	if err != nil {
		return nil, ErrNotFound
	}
	tables := papers.Tables{}
	for _, source := range paper.Sources {
		err := readSource(ctx, tables, source, open)
		if err != nil && !errors.Is(err, ErrNoFile) { // The plan says which tables it cannot do without.
			return nil, err
		}
	}
	plan, err := paper.Plan(tables, quick)
	if err != nil {
		return nil, err
	}
	return &ReproductionPlan{paper: paper, plan: plan, quick: quick}, nil
}

// readSource adds a source's table to tables.
func readSource(ctx context.Context, tables papers.Tables, source *papers.Source, open FileOpener) error {
	file, name, err := open(source.Name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // It is only read.
	t, err := readTable(ctx, file, table.Options{})
	if err != nil {
		return err
	}
	return tables.Add(source, name, t)
}

// Reproduce queues a plan's fits, unless the workspace is already running that reproduction.
func (l *Lab) Reproduce(ctx context.Context, w Workspace, p *ReproductionPlan) (Reproduction, error) {
	latest, err := l.findReproduction(ctx, w, p.paper, "")
	if err != nil {
		return Reproduction{}, err
	}
	if latest.Pending > 0 || p.paper.Instant() {
		return describeReproduction(p.paper, latest, w), nil
	}
	studyID := store.NewID()
	err = l.store.Transact(ctx, func(tx store.Tx) error { return l.addReproduction(ctx, tx, w, studyID, p) })
	if err != nil {
		return Reproduction{}, err
	}
	added, err := l.findReproduction(ctx, w, p.paper, studyID)
	return describeReproduction(p.paper, added, w), err
}

// addReproduction stores a plan's study and tables, and queues its runs.
func (l *Lab) addReproduction(ctx context.Context, tx store.Tx, w Workspace, studyID string, p *ReproductionPlan) error {
	study := Study{ID: studyID, Kind: "reproduction", Name: p.paper.Title, Reproduction: p.paper.Name}
	if p.quick {
		study.Name += ", quick version"
	}
	reproduction := store.Reproduction{Study: study, Quick: p.quick, PublicTables: p.plan.Public, Notes: p.plan.Notes}
	if err := tx.AddReproduction(ctx, w, reproduction); err != nil {
		return err
	}
	var runs []Run
	for _, batch := range p.plan.Batches {
		added, err := l.addBatch(ctx, tx.Queries, w, studyID, batch)
		if err != nil {
			return err
		}
		runs = append(runs, added...)
	}
	_, err := l.enqueue(ctx, tx, runs...)
	return err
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
